-- The counting is in recipes/stage_counts.sql.
create view gray_summary as
with checked as not materialized ( -- noqa: ST03
    select
        true as "its dataset",
        defective,
        breaks_halstead_length,
        breaks_mccabe_bound,
        breaks_call_pair_bound
    from nasa_integrity
),

-- Without the metrics, one of which may be named `stage` or `reason`.
labels as (
    select row_id, defective from prepared
),

gone as not materialized ( -- noqa: ST03
    select true as "its dataset", defective, stage, reason
    from removed
    inner join labels using (row_id)
),

fates as not materialized ( -- noqa: ST03
    select true as "its dataset", stage, unfilled.gaps, filled.gaps as gaps_left
    from main.metric_gaps('stage2_no_repeated_metrics') as unfilled
    inner join main.metric_gaps('stage3_gaps_filled') as filled using (metric)
    full join removed_metrics using (metric)
)

select * exclude ("its dataset") from main.stage_counts_by_dataset('checked', 'gone', 'fates');

comment on view gray_summary is 'Counts at each stage, which cleansing_summary stores';
