-- What became of the datasets $1, in that order.
select
    dataset,
    tag,
    datasets.released,
    counts.rows,
    case when label is not null then counts.defective end as defective
from main.git_datasets
inner join main.datasets using (dataset)
inner join main.cleansing_summary as counts using (dataset)
where list_contains($1, dataset)
order by list_position($1, dataset);
