create macro find_twins(source) as table
    -- Two hashes make a 128-bit fingerprint of a row's metrics, in which NULL equals NULL. Among a
    -- billion rows, two that differ share one with a chance of under 1e-20. Comparing the values
    -- themselves takes three times as long.
    with fingerprints as materialized (
        select
            row_id,
            defective,
            hash(1, *columns(* exclude (row_id, defective))) as high,
            hash(2, *columns(* exclude (row_id, defective))) as low
        -- The constant stands in where a view has no metric left.
        from (select *, true as "no metric" from query_table(source)) as padded
    ),

    equal_metrics as (
        select
            high,
            low,
            count(*) as copies,
            min(case when defective then row_id end) as first_defective,
            min(case when not defective then row_id end) as first_clean,
            min(case when defective is null then row_id end) as first_unlabelled
        from fingerprints
        group by high, low
        having copies > 1
    )

    select
        row_id,
        defective,
        least(first_defective, first_clean, first_unlabelled) as first_row_id,
        copies,
        not list_contains([first_defective, first_clean, first_unlabelled], row_id) as is_repeat,
        first_defective is not null and first_clean is not null as is_inconsistent,
        case when is_repeat then 'repeated' when is_inconsistent then 'inconsistent' end as reason
    from fingerprints
    inner join equal_metrics using (high, low);

-- DuckDB takes a macro for endless if the view that it is given uses it too, as `clean` uses
-- find_twins. Read in a CTE, the view is bound before the macro is entered.
create macro twins(source) as table
    with modules as not materialized ( -- noqa: ST03
        select * from query_table(source)
    )

    select * from main.find_twins('modules');

create macro row_groups(source) as table
    with modules as not materialized (
        select * from query_table(source)
    )

    select row_id, modules.defective, coalesce(twins.first_row_id, row_id) as group_id
    from modules
    left join main.find_twins('modules') as twins using (row_id);

comment on macro table find_twins is -- noqa: PRS
'As twins, for use within dq''s own views';
comment on macro table twins is
'Rows that share their metrics: whether each repeats an earlier row, and whether labels conflict';
comment on macro table row_groups is 'Each row of a view with the first row that has its metrics';
