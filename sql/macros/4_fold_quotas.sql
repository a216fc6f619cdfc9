-- How many groups of each shape go to each fold. `shapes` has a row for each mix of labels that
-- a group of equal rows can have: step, defective_rows, other_rows, groups, levels_defective.
-- Each group goes to the fold with the fewest rows of the class that it levels. Groups of one
-- shape are placed in one step, as water finds its level.
create macro fold_quotas(shapes, folds) as table
    with recursive placed as (
        select
            0::bigint as step,
            range as fold,
            0::bigint as quota,
            0::bigint as defective_load,
            0::bigint as other_load
        from range(1, folds + 1)
        union all
        (
            with loads as (
                select
                    shape.*,
                    placed.* exclude (step, quota),
                    case when levels_defective then defective_load else other_load end
                        as class_load,
                    case when levels_defective then defective_rows else other_rows end as weight,
                    class_load // weight as height
                from placed
                inner join query_table(shapes) as shape on shape.step = placed.step + 1
            ),

            levels as (
                select
                    *,
                    (groups + sum(height) over lowest) // count(*) over lowest as level_if_last
                from loads
                window lowest as (order by height rows unbounded preceding)
            ),

            filled as (
                select *, greatest(min(level_if_last) over () - height, 0) as even_share from levels
            ),

            shares as (
                select
                    *,
                    row_number() over (
                        order by class_load + even_share * weight, defective_load + other_load, fold
                    ) <= groups - sum(even_share) over () as takes_one_more,
                    (even_share + takes_one_more::integer)::bigint as quota
                from filled
            )

            select
                step,
                fold,
                quota,
                defective_load + quota * defective_rows,
                other_load + quota * other_rows
            from shares
        )
    )

    select step, fold, quota from placed
    where quota > 0;

comment on macro table fold_quotas is -- noqa: PRS
'The part of leak_free_folds that keeps folds even';
