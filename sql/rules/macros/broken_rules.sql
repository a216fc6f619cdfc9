create macro find_broken_rules(rule_view) as table
    with flags as (
        -- A metric may be named so too, but is never a boolean.
        select row_id, typeof(columns('^breaks_')) = 'BOOLEAN' and columns('^breaks_')::boolean
        from query_table(rule_view)
    ),

    failing as (
        select * from flags
        where greatest(*columns('^breaks_'))
    )

    select row_id, flag[8:] as rule, 'breaks ' || rule as reason
    from failing
    unpivot (is_broken for flag in (columns('^breaks_')))
    where is_broken;

-- As with twins, this can be given a view that itself uses find_broken_rules, as `clean` does.
create macro broken_rules(rule_view) as table
    with rules as not materialized ( -- noqa: ST03
        select * from query_table(rule_view)
    )

    select * from main.find_broken_rules('rules');

comment on macro table find_broken_rules is -- noqa: PRS
'As broken_rules, for use within dq''s own views';
comment on macro table broken_rules is
'A row for each true breaks_ column of each row of a view';
