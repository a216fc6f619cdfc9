-- Table I of Gray et al. (2011) for the datasets in $1.
select
    dataset,
    project,
    metrics,
    "rows",
    defective,
    100 * defective / "rows" as defective_percent,
    metrics * "rows" as recorded_values,
    is_synthetic
from main.datasets
inner join main.cleansing_summary using (dataset)
where list_contains($1, dataset)
order by dataset;
