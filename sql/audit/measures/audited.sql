-- Each dataset with its counts, and its name as the queries of findings spell it.
create table audited as
with counts as (
    select
        dataset,
        count(*) as all_rows,
        count(defective) as labelled_rows,
        count(*) filter (where defective) as defective_rows,
        least(defective_rows, labelled_rows - defective_rows) as rare_rows
    from modules
    group by dataset
),

metric_counts as (
    select dataset, count(*) as all_metrics, count_if(not is_constant) as varying_metrics
    from metrics
    group by dataset
)

select
    counts.*,
    coalesce(all_metrics, 0) as all_metrics,
    coalesce(varying_metrics, 0) as varying_metrics,
    identifier(dataset) as schema,
    schema || '.prepared' as prepared,
    label,
    edition,
    edition_note
from counts
inner join main.datasets using (dataset)
left join metric_counts using (dataset);
