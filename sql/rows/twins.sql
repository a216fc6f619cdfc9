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
            min(row_id) as first_row_id,
            count(*) as copies,
            coalesce(min(defective) < max(defective), false) as is_inconsistent
        from fingerprints
        group by high, low
        having copies > 1
    )

    select
        row_id,
        defective,
        first_row_id,
        copies,
        row_id > min(row_id) over (partition by first_row_id, defective) as is_repeat,
        is_inconsistent,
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
