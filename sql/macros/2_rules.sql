create macro broken_rules(rule_view) as table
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

create macro rows_with_gaps(source) as table
    select row_id from query_table(source)
    except all
    select row_id from query_table(source)
    where columns(* exclude (defective)) is not null;

create macro has_fraction(counts) as list_bool_or(list_transform(counts, lambda n: n % 1 <> 0));

create macro bits(n) as case when n > 0 then log2(n) when n <= 0 then 'nan'::double end;

-- The files hold two decimals, rounded half up; round() would take 0.175 down to 0.17.
-- An undefined expectation, as from a division by zero, passes.
create macro is_off(recorded, expected) as
case
    when recorded is not null
        then
            isfinite(expected)
            and abs(floor(expected * 100 + 0.5) / 100 - recorded) > recorded / 100
end;

comment on macro table broken_rules is -- noqa: PRS
'A row for each true breaks_ column of each row of a view';
comment on macro table rows_with_gaps is 'The rows of a view that lack a metric';
comment on macro has_fraction is 'Whether any of a list of numbers is not whole';
comment on macro bits is 'log2, but NaN where that is undefined';
comment on macro is_off is 'Whether a derived metric is over 1 % from what its formula gives';
