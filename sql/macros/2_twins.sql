create macro find_twins(source) as table
    with vectors as not materialized (
        -- As one value, in which NULL equals NULL. The constant keeps it from ever being empty.
        select row_id, defective, row(*columns(* exclude (row_id, defective))) as metrics
        from (select *, true as "no metric" from query_table(source)) as padded
    ),

    -- Hashes only narrow the search, so that few wide rows are sorted. Equality is on the values.
    shared_hashes as (
        select hash(metrics) as metrics_hash
        from vectors
        group by metrics_hash
        having count(*) > 1
    ),

    candidates as (
        select row_id, defective, min(row_id) over (partition by metrics) as first_row_id
        from vectors
        where hash(metrics) in (select metrics_hash from shared_hashes)
    )

    select
        row_id,
        defective,
        first_row_id,
        count(*) over equal_metrics as copies,
        row_id > min(row_id) over (partition by first_row_id, defective) as is_repeat,
        coalesce(min(defective) over equal_metrics < max(defective) over equal_metrics, false)
            as is_inconsistent,
        case when is_repeat then 'repeated' when is_inconsistent then 'inconsistent' end as reason
    from candidates
    window equal_metrics as (partition by first_row_id)
    qualify copies > 1;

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
