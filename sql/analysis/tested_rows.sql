-- What each of the experiments $1 scored each target on. flag_all runs on every tested row:
-- once, or under the bootstrap in each repeat.
with tested as (
    select experiment, dataset, bit_xor(hash(repeat, row_id)) as row_ids
    from main.experiment_predictions
    where list_contains($1, experiment) and method = 'flag_all'
    group by experiment, dataset
)

select
    experiment,
    dataset,
    data_hash,
    provenance ->> 'effort_sql' as effort,
    view_name,
    coalesce(options ->> 'split', '') = 'bootstrap' as is_bootstrap,
    tp + fp as tested_rows,
    tp as defective_rows,
    row_ids
from main.experiment_results
inner join main.experiments using (experiment)
inner join main.experiment_datasets using (experiment, dataset)
left join tested using (experiment, dataset)
where list_contains($1, experiment) and method = 'flag_all' and repeat = 1
order by experiment, dataset;
