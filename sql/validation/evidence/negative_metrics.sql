-- Follows the CTEs `modules`, the view, and `example`, its first row that breaks a rule.
select
    case
        when columns(* exclude (row_id, defective)) < 0 then columns(* exclude (row_id, defective))
    end
from example;
