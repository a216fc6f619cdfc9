-- Rows that break a critical rule of a suite that fits the dataset.
select
    * exclude (is_critical),
    case when percent >= 10 then 'critical' when percent >= 1 then 'warning' else 'info' end
        as severity
from broken
where is_critical;
