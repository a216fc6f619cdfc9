-- What makes repeats critical is the leak, which seen_data measures.
select
    dataset,
    count(*) as count,
    100 * count(*) / all_rows as percent,
    case when percent >= 10 then 'warning' else 'info' end as severity,
    format('select * from twins(''{}'') where is_repeat', prepared) as query
from modules
inner join audited using (dataset)
where is_repeat
group by dataset, all_rows, prepared;
