create view gray_summary as
with row_counts as (
    select
        count(*) as all_rows,
        sum(defective::integer) as defective,
        -- The sum of nothing but NULLs, as for a skipped rule, is NULL.
        sum(breaks_halstead_length::integer) as halstead_violations,
        sum(breaks_mccabe_bound::integer) as mccabe_violations,
        sum(breaks_call_pair_bound::integer) as call_pair_violations
    from nasa_integrity
),

-- Without the metrics, one of which may be named `stage` or `reason`.
labels as (
    select row_id, defective from prepared
),

removals as (
    select
        count(*) as removed_rows,
        count(case when defective then 1 end) as removed_defective,
        count(case when stage = 4 then 1 end) as stage4_removed,
        count(case when reason = 'repeated' then 1 end) as repeated_rows,
        count(case when reason = 'inconsistent' then 1 end) as inconsistent_rows
    from removed
    inner join labels using (row_id)
),

metric_counts as (
    select
        count(*) filter (where stage = 1) as constant_metrics,
        count(*) filter (where stage = 2) as repeated_metrics
    from removed_metrics
),

gaps_before as (
    select coalesce(sum(gaps), 0) as missing from main.metric_gaps('stage2_no_repeated_metrics')
),

gaps_after as (
    select count(*) as clean_metrics, coalesce(sum(gaps), 0) as missing_left
    from main.metric_gaps('stage3_gaps_filled')
)

select
    clean_metrics + constant_metrics + repeated_metrics as metrics,
    all_rows as "rows",
    defective,
    constant_metrics,
    repeated_metrics,
    missing - missing_left as missing_filled,
    missing_left,
    halstead_violations,
    mccabe_violations,
    call_pair_violations,
    stage4_removed,
    repeated_rows,
    inconsistent_rows,
    clean_metrics,
    all_rows - removed_rows as clean_rows,
    defective - removed_defective as clean_defective,
    100 - 100 * clean_metrics * clean_rows / nullif(metrics * all_rows, 0) as values_removed_percent
from row_counts, removals, metric_counts, gaps_before, gaps_after;

comment on view gray_summary is 'Counts at each stage, which cleansing_summary stores';
