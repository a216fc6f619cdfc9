-- Each dataset, with the counts that ingest stored for it.
select
    cleansing_summary.*,
    project,
    edition,
    is_synthetic,
    100 - 100 * clean_rows / rows as removed_percent,
    100 * defective / rows as defective_percent
from main.cleansing_summary
inner join main.datasets on cleansing_summary.dataset = datasets.dataset
order by datasets.dataset;
