-- DuckDB's hash() and random() may change between versions and with the number of threads, so
-- shuffles use a mixer of their own. It permutes the 32-bit integers: no two rows ever tie.
create macro mix_round(x) as (xor(x, x >> 16) * 73244475) & 4294967295;
create macro mix(x) as main.mix_round(main.mix_round(x::bigint & 4294967295));

create macro shuffles(repeats, seed, done := 0) as table
    select range::integer as repeat, main.mix(main.mix(seed) + range) as salt
    from range(done + 1, done + repeats + 1);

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

comment on macro mix_round is -- noqa: PRS
'One round of mix';
comment on macro mix is 'A fixed, random-looking permutation of the 32-bit integers';
comment on macro table shuffles is 'A salt for each repeat. Order rows by mix(xor(mix(id), salt))';
comment on macro table plain_folds is 'Stratified folds that let equal rows fall apart, and so leak';
