-- What each method of experiment $1 was given, over all its targets.
select
    method,
    any_value(training) as training,
    count(*) as targets,
    list(distinct split order by split) filter (where split is not null) as splits,
    min(pool_rows) as fewest_rows,
    max(pool_rows) as most_rows,
    min(len(given.metrics)) as fewest_metrics,
    max(len(given.metrics)) as most_metrics
from main.experiment_methods as given
inner join main.experiment_medians using (experiment, dataset, method)
inner join main.experiments using (experiment)
where experiment = $1
group by method, methods
order by list_position(methods, method);
