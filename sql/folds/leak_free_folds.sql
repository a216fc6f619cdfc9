-- Gray et al. (2011) show that a row in both the training and the test set inflates a score. So
-- rows equal in metrics form a group, and share a fold. A group's shape is its number of defective
-- and of other rows. fold_quotas.sql gives each fold its places for the groups of each shape, so
-- that the folds are stratified; each repeat then shuffles those groups among those places.
create macro leak_free_folds(source, folds, repeats, seed) as table
    with members as materialized (
        select * from main.row_groups(source)
    ),

    equal_rows as (
        select
            group_id,
            count(*) filter (where defective) as defective_rows,
            count(*) - defective_rows as other_rows
        from members
        group by group_id
    ),

    shapes as materialized (
        select
            defective_rows,
            other_rows,
            count(*) as groups,
            row_number() over (order by defective_rows + other_rows desc, defective_rows desc)
                as step,
            -- A group with both labels levels the class of which it holds the larger share.
            defective_rows > 0 and defective_rows * sum(other_rows * count(*)) over ()
            >= other_rows * sum(defective_rows * count(*)) over () as levels_defective
        from equal_rows
        group by defective_rows, other_rows
    ),

    places as (
        select fold, row_number() over (order by step, fold) as place
        from (
            select step, fold, unnest(range(quota)) from main.fold_quotas('shapes', folds)
        ) as one_for_each_group
    ),

    shuffled as (
        select
            group_id,
            repeat,
            row_number() over (
                partition by repeat order by step, main.mix(xor(main.mix(group_id), salt))
            ) as place
        from equal_rows
        inner join shapes using (defective_rows, other_rows)
        cross join main.shuffles(repeats, seed)
    )

    select row_id, repeat, fold::integer as fold
    from members
    inner join shuffled using (group_id)
    inner join places using (place);

comment on macro table leak_free_folds is -- noqa: PRS
'Stratified folds that keep rows with equal metrics together';
