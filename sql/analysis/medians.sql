select
    dataset,
    method,
    medians.* exclude (experiment, dataset, method, tp, fp, tn, fn),
    tp,
    fp,
    tn,
    fn
from main.experiment_medians as medians
inner join main.experiments using (experiment)
where experiment = $1
order by dataset, list_position(methods, method);
