-- Both of Shepperd's recipes remove rows in these stages: 1, an implausible value; 2, a failed
-- check; 3, a gap. Petrić's two rules are only warnings: they would leave nothing of KC1.
create macro shepperd_reasons(rule_view, source) as table
    select
        row_id,
        case when rule in ('has_code', 'not_negative', 'whole_counts') then 1 else 2 end as stage,
        rule,
        reason
    from main.broken_rules(rule_view)
    where rule not in ('lines_add_up', 'total_adds_up')
    union all
    select row_id, 3 as stage, 'no_gap' as rule, 'missing value' as reason
    from main.rows_with_gaps(source)
    union all
    select row_id, 3 as stage, 'no_gap' as rule, 'missing label' as reason
    from query_table(source)
    -- In a dataset with no label at all, that is no fault of the row.
    qualify defective is null and count(defective) over () > 0;

comment on macro table shepperd_reasons is -- noqa: PRS
'Each reason that Shepperd et al. have to remove a row';
