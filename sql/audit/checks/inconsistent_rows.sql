-- Severity follows the rarer class: a few defective rows among many equal clean ones count little.
select
    dataset,
    count(*) as count,
    rare_rows,
    rare_rows = defective_rows as is_defective,
    count(*) filter (where defective = (rare_rows = defective_rows)) as rare,
    100 * count(*) / all_rows as percent,
    100 * rare / rare_rows as rare_percent,
    case
        when rare_percent >= 30 then 'critical'
        when rare_percent >= 10 then 'warning'
        else 'info'
    end as severity,
    format(
        'select * from twins(''{}'') where is_inconsistent and defective is not null', prepared
    ) as query
from modules
inner join audited using (dataset)
where is_inconsistent
group by dataset, all_rows, rare_rows, defective_rows, prepared;
