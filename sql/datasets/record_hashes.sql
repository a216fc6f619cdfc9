-- $1 is the dataset, $2 its checksum and $3 the first digest of `prepared`. The roles of its
-- columns decide what `prepared` and `modules` make of its rows, so they are part of the data hash.
-- A dataset of format 1 keeps the hash that its stored results have.
with roles as (
    select
        string_agg(concat_ws(':', column_name, role, metric, kind), ',' order by column_number)
            as listed
    from main.column_roles
    where dataset = $1
)

update main.datasets
set
    checksum = $2,
    first_prepared = $3,
    data_hash = left(sha256(concat_ws(
        '|', $2, label, positive, size, roles.listed,
        case
            when ingested_format > 1 then row(
                level, released, release_name, is_synthetic, layout,
                module_columns, time_column, time_format, effort_sql, bugs_sql
            )::varchar
        end
    )), 16)
from roles
where dataset = $1;
