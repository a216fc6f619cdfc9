-- Sampled metrics that number, date or version the rows. Left in, they would hide repeated rows.
-- The whole table has $1 rows and $2 metrics, and $3 is its first column if that is sampled.
with cell_counts as (
    select metric, cell, count(*) as occurrences, min(row_id) as first_row, max(row_id) as last_row
    from sampled_cells
    where cell is not null
    group by metric, cell
),

steps as (
    select
        *,
        first_row > lag(last_row) over by_cell or metric <> lag(metric, 1, -1) over by_cell
            as is_rising
    from cell_counts
    -- A partition for each metric takes three times as long.
    window by_cell as (order by metric, cell)
),

shapes as (
    select
        metric,
        sum(occurrences) as filled,
        min(cell) as low,
        max(cell) as high,
        bool_and(cell = floor(cell)) as is_whole,
        count(*) >= greatest(20, 0.95 * filled) as is_unique,
        bool_and(is_rising) as is_ascending,
        -- Measurements crowd at their low end.
        abs(avg(cell) - (low + high) / 2) < 0.15 * (high - low) as is_evenly_spread,
        bool_and(cell % 100 between 1 and 31 and cell % 10000 between 101 and 1231) as has_days,
        low > 0 and count(*) > 1 and min(occurrences) >= 20 and is_ascending as is_in_blocks
    from steps
    group by metric
)

select
    metric,
    case
        when is_whole and has_days and low > 1970e4 and high < 2100e4 then 'date'
        -- Seconds, or milliseconds, from 1970 to some time between 1990 and 2040.
        when filled >= 10 and (low > 63e7 and high < 22e8 or low > 63e10 and high < 22e11)
            then 'date'
        when
            is_whole and is_unique and (
                high - low + 1 between 0.9 * $1 and 1.5 * $1
                or low >= 10000 and high < 10 * low
                or is_evenly_spread and (is_ascending or metric = $3 and filled >= 100)
            ) then 'id'
        -- Where many columns come in blocks, it is the rows that are repeated.
        when is_in_blocks and count(*) filter (is_in_blocks) over () <= $2 / 4 then 'version'
    end as finding
from shapes
qualify finding is not null;
