-- Stratified folds as most tools make them: shuffle, order by label, deal out in turn.
-- `done` skips the first repeats, for working in batches.
-- `grouped` has a dataset's number, a row_id, a group_id and defective for each row.
create macro plain_folds_by_dataset(grouped, folds, repeats, seed, done := 0) as table
    with modules as materialized (
        select *, main.mix(row_id) as mixed_id from query_table(grouped)
    )

    select
        dataset,
        row_id,
        defective,
        group_id,
        repeat,
        (
            row_number() over (
                partition by main.shuffle_number(dataset, repeat)
                order by defective, main.mix(xor(mixed_id, salt))::uinteger
            ) - 1
        ) % folds + 1 as fold
    from modules
    cross join main.shuffles(repeats, seed, done := done);

create macro plain_folds(source, folds, repeats, seed, done := 0) as table
    with one_dataset as ( -- noqa: ST03
        select 1 as dataset, * from main.row_groups(source)
    )

    select * exclude (dataset)
    from main.plain_folds_by_dataset('one_dataset', folds, repeats, seed, done := done);

comment on macro table plain_folds is -- noqa: PRS
'Stratified folds that let equal rows fall apart, and so leak';
comment on macro table plain_folds_by_dataset is 'As plain_folds, for several datasets';
