-- Follows the CTEs `modules`, the view, and `example`, its first row that breaks a rule.
select min(row_id) as "repeats row"
from modules
where hash(*columns(* exclude (row_id))) = (select hash(*columns(* exclude (row_id))) from example);
