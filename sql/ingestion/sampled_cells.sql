-- The columns $1 of `prepared`, one cell a row, for at most $2 rows: of each class if $3, else
-- chosen without a look at the label. Tests of content read this, so their cost is bounded.
-- A metric is known by its place in $1, from 0.
create or replace temp table sampled_cells as
with sampled as (
    select unnest(min_by(row_id, row_id * 2654435761 % 4294967296, $2)) as row_id
    from prepared
    group by $3 and defective, $3 and defective is null
),

listed as (
    select row_id, defective, [*columns($1)]::double[] as cells from prepared
    where row_id in (select row_id from sampled)
),

cells as (
    select row_id, defective, generate_subscripts(cells, 1) - 1 as metric, unnest(cells) as cell
    from listed
)

-- Past 1e100, a variance would overflow.
select * replace (case when abs(cell) < 1e100 then cell end as cell)
from cells;
