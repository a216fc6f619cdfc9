-- A user may have deleted from one table alone, and what is left must not join a new experiment.
with taken as (
    select experiment from main.experiments
    union all
    select experiment from main.experiment_datasets
    union all
    select experiment from main.experiment_methods
    union all
    select experiment from main.experiment_results
    union all
    select max(experiment) from main.experiment_predictions
)

select coalesce(max(experiment), 0) + 1 as experiment from taken;
