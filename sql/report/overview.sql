-- Each dataset, with the counts that ingest stored for it.
select
    cleansing_summary.*,
    project,
    edition,
    100 * defective / rows as defective_percent
from main.cleansing_summary
inner join main.datasets on cleansing_summary.dataset = datasets.dataset
order by datasets.dataset;
