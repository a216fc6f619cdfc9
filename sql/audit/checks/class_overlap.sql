-- How often the rows nearest to one of the rarer class are of that class too. `lift` is 0
-- where that happens only by chance, and 1 where it always does.
select
    dataset, tried, is_defective,
    tried - matched as count,
    100 * count / tried as percent,
    100 * (1 - chance) as chance_percent,
    (matched / tried - chance) / (1 - chance) as lift,
    case when lift < 0.05 then 'warning' else 'info' end as severity,
    format(
        'select defective, median(columns(* exclude (row_id, defective))) from {} group by all',
        prepared
    ) as query
from neighbours
inner join audited using (dataset)
where lift < 0.15;
