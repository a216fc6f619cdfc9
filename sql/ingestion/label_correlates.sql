-- Sampled metrics that are the label, which is the column $1 of `raw`, with noise in every row.
with labels as (
    select row_id, columns([$1]) as written from raw
),

correlations as (
    select
        metric,
        abs(corr(cell, defective::integer)) as with_class,
        abs(corr(cell, try_cast(written as float))) as with_count
    from sampled_cells
    inner join labels using (row_id)
    where defective is not null and cell is not null
    group by metric
    having least(count(*) filter (defective), count(*) filter (not defective)) >= 10
)

select metric, 'near' as finding
from correlations
-- A constant metric gives NaN. One huge module can make any metric correlate with a count.
where isfinite(with_class) and (with_class >= 0.95 or with_count >= 0.97 and with_class >= 0.4);
