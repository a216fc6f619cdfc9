-- The labelled datasets that have any of the metrics $1.
select distinct dataset
from main.datasets
inner join main.column_roles using (dataset)
where label is not null and checksum is not null and list_contains($1, metric);
