-- How even the folds in "dq folds" are, and how much of "dq groups" is seen under them.
with assigned as materialized (
    select dataset, repeat, fold, group_id, defective
    from "dq folds"
    inner join "dq groups" using (row_id)
),

each_fold as (
    select
        dataset,
        repeat,
        fold,
        count(*) as fold_rows,
        count(*) filter (where defective) as fold_defective
    from assigned
    group by dataset, repeat, fold
)

select
    dataset,
    count(distinct fold) as folds,
    count(distinct repeat) as repeats,
    min(fold_rows) as min_rows,
    max(fold_rows) as max_rows,
    min(fold_defective) as min_defective,
    max(fold_defective) as max_defective,
    100 * max(seen_in_metrics) / sum(fold_rows) as seen_percent
from each_fold
inner join main.seen_rows('assigned') using (dataset)
group by dataset;
