create macro members_if_spread(fold, is_member) as
case
    when min(case when is_member then fold end) < max(case when is_member then fold end)
        then count(case when is_member then 1 end)
    else 0
end;

-- A test row is seen if an equal row is in another fold. So the rows of a group are all seen,
-- unless the whole group is in one fold. `assigned` has dataset, repeat, fold, group_id and
-- defective.
create macro seen_rows(assigned) as table
    with spreads as (
        select
            dataset,
            count(*) as members,
            min(fold) < max(fold) as is_seen_in_metrics,
            main.members_if_spread(fold, defective)
            + main.members_if_spread(fold, not defective)
            + main.members_if_spread(fold, defective is null) as seen
        from query_table(assigned)
        group by dataset, repeat, group_id
    )

    select
        dataset,
        sum(seen) as seen,
        sum(case when is_seen_in_metrics then members else 0 end) as seen_in_metrics
    from spreads
    group by dataset;

-- `grouped` has a dataset's number, a row_id, a group_id and defective for each row.
create macro seen_by_dataset(grouped, folds, repeats, seed, done := 0) as table
    with shared_groups as materialized (
        select distinct dataset, group_id from query_table(grouped)
        where row_id > group_id
    ),

    -- Most rows have no twin, and cannot be seen.
    with_twins as not materialized ( -- noqa: ST03
        select * from query_table(grouped)
        semi join shared_groups using (dataset)
    ),

    assigned as ( -- noqa: ST03
        select * from main.plain_folds_by_dataset('with_twins', folds, repeats, seed, done := done)
        semi join shared_groups using (dataset, group_id)
    ),

    totals as (
        select dataset, count(*) as all_rows from query_table(grouped)
        group by dataset
    )

    select
        dataset,
        100 * coalesce(seen, 0) / (repeats * all_rows) as seen_percent,
        100 * coalesce(seen_in_metrics, 0) / (repeats * all_rows) as seen_metrics_percent
    from totals
    left join main.seen_rows('assigned') using (dataset);

create macro seen_data(source, folds, repeats, seed, done := 0) as table
    with one_dataset as materialized ( -- noqa: ST03
        select 1 as dataset, * from main.row_groups(source)
    )

    select max(seen_percent) as seen_percent, max(seen_metrics_percent) as seen_metrics_percent
    from main.seen_by_dataset('one_dataset', folds, repeats, seed, done := done);

comment on macro table seen_rows is -- noqa: PRS
'How many test rows of each dataset, over all repeats, are also training rows';
comment on macro members_if_spread is 'How many rows of a kind there are, if not all in one fold';
comment on macro table seen_by_dataset is 'As seen_data, for several datasets';
comment on macro table seen_data is
'The share of test rows seen in training under plain folds: with their label, and in metrics alone';
