-- Follows the CTEs `modules`, the view, and `example`, its first row that breaks a rule.
select min(row_id) as "same metrics but another label in row"
from modules
where
    hash(*columns(* exclude (row_id, defective)))
    = (select hash(*columns(* exclude (row_id, defective))) from example)
    and defective <> (select example.defective from example);
