-- Rows in order of time, cut into blocks. `source` has `row_id` and `time`, as `cm1.modules` has.
-- Each block but the first is a test fold, to be predicted from the blocks before it.
-- Rows of one instant share a block, and a row with no time is in none.
create macro forward_folds(source, folds) as table
    with blocks as (
        -- An instant goes by its middle row, so that any two instants give two blocks.
        select
            row_id,
            (rank() over in_time + count(*) over in_time - 2) * folds // (2 * count(*) over ())
                as block
        from query_table(source)
        where time is not null
        window in_time as (order by time)
    )

    select row_id, dense_rank() over (order by block)::integer as fold from blocks;

comment on macro table forward_folds is -- noqa: PRS
'Blocks of rows in order of time, each to be predicted from those before it';
