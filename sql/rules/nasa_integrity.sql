-- Gray's rules, each skipped where a metric that it needs is zero or missing throughout. Such a
-- metric was never measured: KC4's operator counts are all zero, and would condemn every row.
create view nasa_integrity as
with rules as not materialized (
    select * from gray_rules
),

measured as (
    select
        bool_or(halstead_length <> 0) as has_length,
        bool_or(num_operators <> 0) as has_operators,
        bool_or(num_operands <> 0) as has_operands,
        bool_or(cyclomatic_complexity <> 0) as has_complexity,
        bool_or(call_pairs <> 0) as has_calls
    from rules
)

select
    rules.* replace (
        case
            when measured.has_length and measured.has_operators and measured.has_operands
                then breaks_halstead_length
        end as breaks_halstead_length,
        case when measured.has_complexity and measured.has_operators then breaks_mccabe_bound end
            as breaks_mccabe_bound,
        case when measured.has_calls and measured.has_operators then breaks_call_pair_bound end
            as breaks_call_pair_bound
    )
from rules
cross join measured;

comment on view nasa_integrity is 'Each row, and which of Gray''s three rules it breaks';
