-- The columns $1 of `prepared`, one cell a row, for at most $2 rows a class.
-- Tests of content read this sample, so their cost does not grow with the file.
create or replace temp table sampled_cells as
with sampled as (
    select unnest(min_by(row_id, row_id * 2654435761 % 4294967296, $2)) as row_id
    from prepared
    group by defective
),

cells as (
    select
        row_id,
        defective,
        unnest($1) as metric,
        unnest([*columns($1)]::double[]) as cell
    from prepared
    where row_id in (select row_id from sampled)
)

-- Past 1e100, a variance would overflow.
select * replace (case when abs(cell) < 1e100 then cell end as cell)
from cells;
