-- How many groups of equal rows each fold gets, for leak_free_folds.sql.
--
-- Stratified folds deal rows out in turn. Groups differ in size, so here each goes instead to the
-- fold that so far has the fewest rows of its class, the largest groups first. A query cannot
-- take a step for each group, but groups of one shape (so many defective rows, so many others)
-- are interchangeable, so it takes a step for each shape and counts what that rule would do.
--
-- Say that three folds hold 0, 2 and 8 defective rows, and 4 defective pairs are to be placed.
--   loads   In pairs, the folds' heights are 0, 1 and 4.
--   levels  Shared among the lowest one, two or three folds, the pairs would reach a height of
--           4, 2 or 3. The least is the true level: a higher fold gets nothing.
--   filled  To reach 2, the folds get 2, 1 and 0 pairs.
--   shares  The pair left over goes to the lowest fold. The quotas are 3, 1 and 0.
--
-- `shapes` has: dataset, step, defective_rows, other_rows, groups, and levels_defective, which says
-- whether the shape evens out the defective rows or the others.
create macro fold_quotas(shapes, folds) as table
    with recursive placed as (
        select
            dataset,
            0::bigint as step,
            range as fold,
            0::bigint as quota,
            0::bigint as defective_load,
            0::bigint as other_load
        from query_table(shapes) as firsts, range(1, folds + 1)
        where firsts.step = 1
        union all
        (
            with loads as (
                select
                    shape.*,
                    placed.* exclude (dataset, step, quota),
                    case when levels_defective then defective_load else other_load end
                        as class_load,
                    case when levels_defective then defective_rows else other_rows end as weight,
                    class_load // weight as height
                from placed
                inner join query_table(shapes) as shape
                    on placed.dataset = shape.dataset and shape.step = placed.step + 1
            ),

            levels as (
                select
                    *,
                    (groups + sum(height) over lowest) // count(*) over lowest as level_if_last
                from loads
                window lowest as (partition by dataset order by height rows unbounded preceding)
            ),

            filled as (
                select
                    *,
                    greatest(min(level_if_last) over (partition by dataset) - height, 0)
                        as even_share
                from levels
            ),

            shares as (
                select
                    *,
                    row_number() over (
                        partition by dataset
                        order by class_load + even_share * weight, defective_load + other_load, fold
                    ) <= groups - sum(even_share) over (partition by dataset) as takes_one_more,
                    (even_share + takes_one_more::integer)::bigint as quota
                from filled
            )

            select
                dataset,
                step,
                fold,
                quota,
                defective_load + quota * defective_rows,
                other_load + quota * other_rows
            from shares
        )
    )

    select dataset, step, fold, quota from placed
    where quota > 0;

comment on macro table fold_quotas is -- noqa: PRS
'The part of leak_free_folds that keeps folds even';
