-- Follows the CTEs `modules`, the view, and `example`, its first row that breaks a rule.
select case when columns(* exclude (row_id, defective)) is null then 'missing' end
from example;
