-- Sampled metrics that are the label, which is the column $1 of `raw`, with noise in every row.
with labels as (
    select row_id, columns([$1]) as written from raw
)

select metric, 'noisy' as finding
from sampled_cells
inner join labels using (row_id)
where defective is not null and cell is not null
group by metric
having
    least(count(*) filter (defective), count(*) filter (not defective)) >= 10
    -- The upper limit keeps out the NaN of a constant metric.
    and (
        abs(corr(cell, defective::integer)) between 0.92 and 1.01
        or abs(corr(cell, try_cast(written as float))) between 0.97 and 1.01
    );
