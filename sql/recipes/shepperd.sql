-- Shepperd et al. (2013): the steps of the recipes `shepperd` and `shepperd_described`.

-- Stage 1 is an implausible value, 2 a failed check and 3 a gap. What is left is D'.
-- Petrić's two rules are only warnings: they would leave nothing of KC1.
create macro shepperd_reasons(rule_view, source) as table
    select
        row_id,
        case when rule in ('has_code', 'not_negative', 'whole_counts') then 1 else 2 end as stage,
        rule,
        reason
    from main.find_broken_rules(rule_view)
    where rule not in ('lines_add_up', 'total_adds_up')
    union all
    select row_id, 3 as stage, 'no_gap' as rule, 'missing value' as reason
    from main.rows_with_gaps(source)
    union all
    select row_id, 3 as stage, 'no_gap' as rule, 'missing label' as reason
    from query_table(source)
    -- In a dataset with no label at all, that is no fault of the row.
    qualify defective is null and count(defective) over () > 0;

-- Stage 4 is repeated and inconsistent rows. What is left is D''.
create macro shepperd_removals(faults, d1) as table
    select row_id, min(stage) as stage, string_agg(reason, ', ' order by stage, reason) as reason
    from query_table(faults)
    group by row_id
    union all
    select row_id, 4 as stage, reason from main.find_twins(d1)
    where is_repeat or is_inconsistent
    order by row_id;

comment on macro table shepperd_reasons is -- noqa: PRS
'Each reason that Shepperd et al. have to remove a row';
comment on macro table shepperd_removals is 'Each row that Shepperd et al. remove, and why';
