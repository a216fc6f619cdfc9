-- $1 is the version of the methods as installed, which SQL alone cannot know.
with targets as (
    select
        experiment,
        list(distinct dataset order by dataset) as datasets,
        min(reason) as reason,
        bool_or(is_synthetic) as is_synthetic
    from main.experiment_status
    inner join main.experiment_datasets using (experiment, dataset)
    group by experiment
)

select
    experiments.*,
    datasets,
    is_synthetic,
    coalesce(reason, case when method_version <> $1 then 'the methods changed' end) as stale_reason,
    stale_reason is null as is_current
from main.experiments
inner join targets using (experiment)
order by run_at desc, experiment desc;
