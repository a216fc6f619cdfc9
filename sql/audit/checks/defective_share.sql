select
    dataset,
    defective_rows as count,
    100 * count / labelled_rows as percent,
    case when percent >= 90 then 'critical' else 'warning' end as severity,
    format('select * from {} where defective', prepared) as query
from audited
where percent > 60 and rare_rows > 0;
