-- The three integrity rules of Gray et al. (2011), section III.E.
-- Each is true where a row breaks it, and NULL where it cannot be judged.
create view nasa_integrity as
with modules as not materialized (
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
),

-- A metric that is zero or missing throughout was never measured, as KC4's operators.
measured as (
    select
        exists(select 1 from modules where halstead_length <> 0) as has_length,
        exists(select 1 from modules where num_operators <> 0) as has_operators,
        exists(select 1 from modules where num_operands <> 0) as has_operands,
        exists(select 1 from modules where cyclomatic_complexity <> 0) as has_complexity,
        exists(select 1 from modules where call_pairs <> 0) as has_calls
)

select
    modules.*,
    case
        when has_length and has_operators and has_operands
            then halstead_length <> num_operators + num_operands
    end as breaks_halstead_length,
    case
        when has_complexity and has_operators
            then cyclomatic_complexity > num_operators + 1
    end as breaks_mccabe_bound,
    case
        when has_calls and has_operators
            then call_pairs > num_operators
    end as breaks_call_pair_bound
from modules
cross join measured;

comment on view nasa_integrity is 'Each row of prepared, and which of Gray''s three rules it breaks';
