-- Rows that break a lesser rule: one that tools differ on, or that real code seldom breaks.
select * exclude (is_critical), 'info' as severity
from broken
where not is_critical;
