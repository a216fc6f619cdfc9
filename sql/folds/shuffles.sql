-- DuckDB's hash() and random() may change between versions and with the number of threads, so
-- shuffles use a mixer of their own. It permutes the 32-bit integers: no two rows ever tie.
create macro mix_round(x) as (xor(x, x >> 16) * 73244475) & 4294967295;
create macro mix(x) as main.mix_round(main.mix_round(x::bigint & 4294967295));

create macro shuffles(repeats, seed, done := 0) as table
    select range::integer as repeat, main.mix(main.mix(seed) + range) as salt
    from range(done + 1, done + repeats + 1);

-- To partition by one column takes two thirds of the time that two take.
create macro shuffle_number(dataset, repeat) as (dataset::bigint << 32) + repeat;

comment on macro mix_round is -- noqa: PRS
'One round of mix';
comment on macro mix is 'A fixed, random-looking permutation of the 32-bit integers';
comment on macro shuffle_number is 'A number for each repeat of each numbered dataset';
comment on macro table shuffles is 'A salt for each repeat. Order rows by mix(xor(mix(id), salt))';
