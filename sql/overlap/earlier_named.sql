-- Each of the datasets $1 that names its modules, with each of its earlier releases.
select releases.dataset, earlier
from main.earlier_releases('main.related_datasets') as releases
inner join main.datasets on releases.dataset = datasets.dataset
where list_contains($1, releases.dataset) and len(module_columns) > 0;
