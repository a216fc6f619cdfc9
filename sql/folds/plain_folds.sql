-- Stratified folds as most tools make them: shuffle, order by label, deal out in turn.
-- `done` skips the first repeats, for working in batches.
create macro plain_folds(source, folds, repeats, seed, done := 0) as table
    with modules as materialized (
        select *, main.mix(row_id) as mixed_id from main.row_groups(source)
    )

    select
        row_id,
        defective,
        group_id,
        repeat,
        (
            row_number() over (
                partition by repeat order by defective, main.mix(xor(mixed_id, salt))::uinteger
            ) - 1
        ) % folds + 1 as fold
    from modules
    cross join main.shuffles(repeats, seed, done := done);

comment on macro table plain_folds is -- noqa: PRS
'Stratified folds that let equal rows fall apart, and so leak';
