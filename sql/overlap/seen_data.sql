-- A test row is seen if an equal row is in another fold. So the rows of a group are all seen,
-- unless the whole group is in one fold. `assigned` has repeat, fold, group_id and defective.
create macro seen_rows(assigned) as table
    with spreads as (
        select repeat, group_id, count(*) as members, min(fold) as low, max(fold) as high
        from query_table(assigned)
        group by repeat, group_id, defective
    ),

    judged as (
        select
            members,
            low < high as is_seen,
            min(low) over equal_metrics < max(high) over equal_metrics as is_seen_in_metrics
        from spreads
        window equal_metrics as (partition by repeat, group_id)
    )

    select
        coalesce(sum(members) filter (where is_seen), 0) as seen,
        coalesce(sum(members) filter (where is_seen_in_metrics), 0) as seen_in_metrics
    from judged;

create macro seen_data(source, folds, repeats, seed, done := 0) as table
    with assigned as ( -- noqa: ST03
        select *
        from main.plain_folds(source, folds, repeats, seed, done := done)
        -- Most rows have no twin, and cannot be seen.
        where group_id in (
            select group_id from main.row_groups(source)
            where row_id > group_id
        )
    ),

    totals as (
        select nullif(count(*), 0) as all_rows from query_table(source)
    )

    select
        100 * seen / (repeats * all_rows) as seen_percent,
        100 * seen_in_metrics / (repeats * all_rows) as seen_metrics_percent
    from main.seen_rows('assigned'), totals;

comment on macro table seen_rows is -- noqa: PRS
'How many test rows, over all repeats, are also training rows';
comment on macro table seen_data is
'The share of test rows seen in training under plain folds: with their label, and in metrics alone';
