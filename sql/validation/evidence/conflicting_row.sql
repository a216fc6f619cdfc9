-- Follows the CTE `modules`, the view. $2 is its first row that breaks a rule.
select
    case
        when bool_or(defective and row_id = $2) then min(case when not defective then row_id end)
        else min(case when defective then row_id end)
    end as "same metrics but another label in row"
from (
    select row_id, defective, hash(*columns(* exclude (row_id, defective))) as metrics from modules
) as hashed
group by metrics
having bool_or(row_id = $2);
