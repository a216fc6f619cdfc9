-- Gray et al. (2011) show that a row in both the training and the test set inflates a score. So
-- rows equal in metrics form a group, and share a fold. A group's shape is its number of defective
-- and of other rows. fold_quotas.sql gives each fold its places for the groups of each shape, so
-- that the folds are stratified; each repeat then shuffles those groups among those places.
-- `grouped` has a dataset's number, a row_id, a group_id and defective for each row.
create macro leak_free_folds_by_dataset(grouped, folds, repeats, seed) as table
    with equal_rows as (
        select
            dataset,
            group_id,
            count(*) filter (where defective) as defective_rows,
            count(*) - defective_rows as other_rows
        from query_table(grouped)
        group by dataset, group_id
    ),

    shapes as materialized (
        select
            dataset,
            defective_rows,
            other_rows,
            count(*) as groups,
            row_number() over (
                partition by dataset order by defective_rows + other_rows desc, defective_rows desc
            ) as step,
            -- A group with both labels levels the class of which it holds the larger share.
            defective_rows > 0 and defective_rows * sum(other_rows * count(*)) over whole
            >= other_rows * sum(defective_rows * count(*)) over whole as levels_defective
        from equal_rows
        group by dataset, defective_rows, other_rows
        window whole as (partition by dataset)
    ),

    places as (
        select
            dataset,
            fold,
            unnest(range(
                (sum(quota) over in_turn - quota + 1)::bigint, (sum(quota) over in_turn + 1)::bigint
            )) as place
        from main.fold_quotas('shapes', folds)
        window in_turn as (partition by dataset order by step, fold)
    ),

    shuffled as (
        select
            dataset,
            group_id,
            repeat,
            row_number() over (
                partition by main.shuffle_number(dataset, repeat)
                order by step, main.mix(xor(main.mix(group_id), salt))
            ) as place
        from equal_rows
        inner join shapes using (dataset, defective_rows, other_rows)
        cross join main.shuffles(repeats, seed)
    )

    select dataset, row_id, repeat, fold::integer as fold
    from query_table(grouped)
    inner join shuffled using (dataset, group_id)
    inner join places using (dataset, place);

create macro leak_free_folds(source, folds, repeats, seed) as table
    with one_dataset as materialized ( -- noqa: ST03
        select 1 as dataset, * from main.row_groups(source)
    )

    select * exclude (dataset)
    from main.leak_free_folds_by_dataset('one_dataset', folds, repeats, seed);

comment on macro table leak_free_folds is -- noqa: PRS
'Stratified folds that keep rows with equal metrics together';
comment on macro table leak_free_folds_by_dataset is 'As leak_free_folds, for several datasets';
