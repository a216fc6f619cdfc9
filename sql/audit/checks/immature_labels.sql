-- A defect takes time to be found, so the latest rows look cleaner than they are. Here the last
-- tenth has under 0.7 of the defective share of the rest, by more than chance would give.
with timed as (
    select dataset, time, defective::integer as defective from modules
    where time is not null and modules.defective is not null
),

cuts as (
    select dataset, quantile_disc(time, 0.9) as cut from timed
    group by dataset
),

shares as (
    select
        dataset,
        cut,
        count(*) filter (where time > cut) as count,
        avg(defective) filter (where time > cut) as late,
        avg(defective) filter (where time <= cut) as early
    from timed
    inner join cuts using (dataset)
    group by dataset, cut
)

select
    dataset, schema, count, cut,
    100 * count / labelled_rows as percent,
    100 * late as late_percent,
    100 * early as early_percent,
    'warning' as severity,
    format(
        'select * from {} where row_id in (select row_id from {}.modules where time > ''{}'') '
        || 'and defective is not null',
        prepared, schema, cut
    ) as query,
    format(
        'select * from {} where row_id in (select row_id from {}.modules where time <= ''{}'')',
        prepared, schema, cut
    ) as kept
from shares
inner join audited using (dataset)
where late < 0.7 * early and early - late > 3 * sqrt(early * (1 - early) / count);
