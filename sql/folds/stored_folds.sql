-- How even the folds in table $2 of dataset $3 are, and how much of the view $1 is seen under them.
with assigned as materialized (
    select repeat, fold, group_id, defective
    from query_table($2)
    inner join main.row_groups($1) using (row_id)
),

each_fold as (
    select repeat, fold, count(*) as fold_rows, count(*) filter (where defective) as fold_defective
    from assigned
    group by repeat, fold
)

select
    $3 as dataset,
    (
        select split from main.fold_settings
        where dataset = $3
    ) as split,
    count(distinct fold) as folds,
    count(distinct repeat) as repeats,
    min(fold_rows) as min_rows,
    max(fold_rows) as max_rows,
    min(fold_defective) as min_defective,
    max(fold_defective) as max_defective,
    100 * (select seen_in_metrics from main.seen_rows('assigned')) / sum(fold_rows) as seen_percent
from each_fold;
