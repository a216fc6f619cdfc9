-- Each argument names a table of any number of datasets, with "its dataset":
--   checked_rows   every row's `defective`, and its `breaks_` columns for Gray's three rules
--   removed_rows   `defective`, `stage` and `reason` of each row that is removed
--   metric_fates   the `stage` that drops a metric, or else its `gaps` and the `gaps_left` in it
create macro stage_counts_by_dataset(checked_rows, removed_rows, metric_fates) as table
    with row_counts as (
        select
            "its dataset",
            count(*) as all_rows,
            sum(defective::integer) as defective,
            -- The sum of nothing but NULLs, as for a skipped rule, is NULL.
            sum(breaks_halstead_length::integer) as halstead_violations,
            sum(breaks_mccabe_bound::integer) as mccabe_violations,
            sum(breaks_call_pair_bound::integer) as call_pair_violations
        from query_table(checked_rows)
        group by "its dataset"
    ),

    removals as (
        select
            "its dataset",
            count(*) as all_removed,
            count(case when defective then 1 end) as defective_removed,
            count(case when stage = 4 then 1 end) as impossible,
            count(case when reason = 'repeated' then 1 end) as repeated,
            count(case when reason = 'inconsistent' then 1 end) as inconsistent
        from query_table(removed_rows)
        group by "its dataset"
    ),

    metric_counts as (
        select
            "its dataset",
            count(*) as metrics,
            count(case when stage = 1 then 1 end) as constant_metrics,
            count(case when stage = 2 then 1 end) as repeated_metrics,
            coalesce(sum(gaps), 0) as missing,
            coalesce(sum(gaps_left), 0) as missing_left
        from query_table(metric_fates)
        group by "its dataset"
    )

    select
        "its dataset",
        metrics,
        coalesce(all_rows, 0) as "rows",
        defective,
        constant_metrics,
        repeated_metrics,
        missing - missing_left as missing_filled,
        missing_left,
        halstead_violations,
        mccabe_violations,
        call_pair_violations,
        coalesce(impossible, 0) as stage4_removed,
        coalesce(repeated, 0) as repeated_rows,
        coalesce(inconsistent, 0) as inconsistent_rows,
        metrics - constant_metrics - repeated_metrics as clean_metrics,
        "rows" - coalesce(all_removed, 0) as clean_rows,
        defective - coalesce(defective_removed, 0) as clean_defective,
        100 - 100 * clean_metrics * clean_rows / (metrics * all_rows) as values_removed_percent
    from metric_counts
    left join row_counts using ("its dataset")
    left join removals using ("its dataset");

comment on macro table stage_counts_by_dataset is -- noqa: PRS
'As the view gray_summary, from what became of the rows and metrics of several datasets';
