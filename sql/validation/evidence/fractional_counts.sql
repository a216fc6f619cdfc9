-- Follows the CTEs `modules`, the view, and `example`, its first row that breaks a rule.
-- The counts are those that ck_integrity and shepperd hold to be whole.
select case when columns(*) <> trunc(columns(*)) then columns(*) end
from (
    select
        columns(
            '^(wmc|dit|noc|cbo|rfc|ca|ce|npm|loc|moa|ic|cbm|max_cc|loc_.*|num_.*|.*_count|number_of_lines|call_pairs|halstead_length|(cyclomatic|design|essential|global_data)_complexity)$' -- noqa: LT05
        )
    from example
) as counts;
