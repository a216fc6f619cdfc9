select
    dataset, label,
    all_rows - labelled_rows as count,
    100 * count / all_rows as percent,
    case when percent >= 5 then 'warning' else 'info' end as severity,
    format('select * from {} where defective is null', prepared) as query
from audited
where count > 0;
