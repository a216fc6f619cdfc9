-- What has the name $1 now.
select
    $1 in (select lower(schema_name) from information_schema.schemata) as has_schema,
    datasets.project is not null as is_dataset,
    is_edited,
    git_datasets.project,
    measured_as,
    labelled_as
from (select $1 as dataset) as wanted
left join main.datasets using (dataset)
left join main.git_datasets using (dataset);
