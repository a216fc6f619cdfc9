-- The out-of-sample bootstrap: draw as many groups of equal rows as there are, with replacement.
-- A model learns from each row as often as its group was drawn, and is tested on the rest.
create macro bootstrap_draws(source, repeats, seed) as table
    with members as materialized (
        select
            row_id,
            dense_rank() over (order by group_id) - 1 as place
        from main.row_groups(source)
    ),

    places as (
        select place, count(*) over () as groups from members
        group by place
    ),

    drawn as (
        select repeat, main.mix(xor(main.mix(place), salt)) * groups >> 32 as drawn_place
        from places, main.shuffles(repeats, seed)
    ),

    counted as (
        select repeat, drawn_place as place, count(*) as draws from drawn
        group by repeat, drawn_place
    )

    select row_id, repeat, coalesce(counted.draws, 0) as draws
    from members
    cross join main.shuffles(repeats, seed)
    left join counted using (repeat, place);

comment on macro table bootstrap_draws is -- noqa: PRS
'How often each bootstrap sample draws each row. Equal rows are drawn together';
