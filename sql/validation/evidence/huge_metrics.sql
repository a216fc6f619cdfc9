-- Follows the CTEs `modules`, the view, and `example`, its first row that breaks a rule.
select
    case
        when abs(columns(* exclude (row_id, defective))::double) >= 999999999
            then columns(* exclude (row_id, defective))
    end
from example;
