-- Each of the datasets $1 that names its modules, with each related one known to be earlier.
select pairs.dataset, related
from main.related_datasets as pairs
inner join main.datasets on pairs.dataset = datasets.dataset
where list_contains($1, pairs.dataset) and earlier = related and len(module_columns) > 0;
