-- The columns $metrics of `prepared`, one cell a row, for at most $rows_per_class rows a class.
-- Tests of content read this sample, so their cost does not grow with the file.
create or replace temp table sampled_cells as
with sampled as (
    select unnest(min_by(row_id, row_id * 2654435761 % 4294967296, $rows_per_class)) as row_id
    from prepared
    group by defective
),

cells as (
    select
        row_id,
        defective,
        unnest($metrics) as metric,
        unnest([*columns($metrics)]::double[]) as cell
    from prepared
    where row_id in (select row_id from sampled)
)

-- Past 1e100, a variance would overflow.
select * replace (case when abs(cell) < 1e100 then cell end as cell)
from cells;
