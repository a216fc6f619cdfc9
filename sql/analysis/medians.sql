select
    dataset,
    method,
    medians.* exclude (experiment, dataset, method, tp, fp, tn, fn),
    tp,
    fp,
    tn,
    fn,
    given.split,
    given.learned_from,
    is_synthetic
from main.experiment_medians as medians
inner join main.experiments using (experiment)
inner join main.experiment_methods as given using (experiment, dataset, method)
inner join main.experiment_datasets using (experiment, dataset)
where experiment = $1
order by dataset, list_position(methods, method);
