-- The three integrity rules of Gray et al. (2011), section III.E.
-- As in every rule view, a `breaks_` column is true where a row breaks the rule, and NULL where
-- a value that it needs is missing.
create view gray_rules as
with modules as (
    select * from prepared
    union all by name
    -- A dataset may lack any of these.
    select
        null as halstead_length,
        null as num_operators,
        null as num_operands,
        null as cyclomatic_complexity,
        null as call_pairs
    where false
)

select
    *,
    halstead_length <> num_operators + num_operands as breaks_halstead_length,
    cyclomatic_complexity > num_operators + 1 as breaks_mccabe_bound,
    call_pairs > num_operators as breaks_call_pair_bound
from modules;

comment on view gray_rules is 'Gray''s three rules on each row, even where nothing was measured';
