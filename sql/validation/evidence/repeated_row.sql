-- Follows the CTE `modules`, the view. $2 is its first row that breaks a rule.
select min(row_id) as "repeats row"
from (select row_id, hash(*columns(* exclude (row_id))) as contents from modules) as hashed
group by contents
having bool_or(row_id = $2);
