-- The row of `code_samples` for the dataset $1, whose schema is in use. $2 are its first metrics,
-- and $3 is its view of modules.
insert into main.code_samples by name
with largest as materialized (
    -- Not by size: a copy may not say which metric that is.
    select row_id, module, effort from query_table($3)
    where row_id in (
        select row_id from prepared
        order by greatest(*columns($2)) desc, row_id asc
        limit 4000
    )
),

cells as materialized (
    select row_id, metric, case when abs(written) < 1e12 then written end as cell
    from (
        select row_id, unnest($2) as metric, unnest([*columns($2)]::double[]) as written
        from prepared
        where row_id in (select row_id from largest)
    ) as one_a_row
),

profiles as (
    select
        metric,
        list_distinct(list(cell)) as levels,
        len(levels) as different,
        entropy(cell) as bits,
        -- Counts survive rounding, and in their own unit they survive a change of unit too.
        case
            when bool_and(cell = round(cell)) then 1
            when bool_and(abs(cell * 1000 - round(cell * 1000)) < 0.01) then 2
            else 3
        end as fineness,
        [round(level * 1000)::bigint for level in levels] as thousandths,
        main.common_divisor(thousandths) / 1000 as unit,
        -- A skewed column is known by its shape, in any scale. Any 1 to 100 is like another
        -- unless its order is too.
        case
            when different >= 4 and abs(skewness(cell)) >= 0.25
                then printf('%.2f %.2f', skewness(cell), kurtosis(cell))
            when different > 1
                then printf('%.5g %.5g %.3f', avg(cell), stddev_pop(cell), abs(corr(cell, row_id)))
        end as shape
    from cells
    group by metric
    having different > 0
),

-- Counts of the module's own code, and others only if those would not tell modules apart.
compared as (
    select metric, fineness, unit
    from (
        select
            profiles.*,
            dense_rank() over (order by coalesce(kind, 'own') <> 'own', fineness) as grade
        from profiles
        inner join main.column_roles using (metric)
        where dataset = $1
    ) as graded
    qualify
        coalesce(sum(bits) over (
            order by grade range between unbounded preceding and 1 preceding
        ), 0) < 12
        and row_number() over (order by grade, metric) <= 30
),

vectors as (
    select
        row_id,
        list(
            case
                when fineness < 3 then round(cell / greatest(unit, 0.001))
                else printf('%.3g', cell)::double
            end
            order by metric
        ) as vector,
        round(list_sum([ln(1 + abs(cell)) for cell in vector]), 6) as bulk
    from cells
    inner join compared using (metric)
    group by row_id
),

ranked as (
    select
        row_id,
        dense_rank() over (order by bulk desc, vector asc) as place,
        {
            'place': place,
            'name': main.module_key(module),
            'size': coalesce(ln(1 + effort), bulk),
            'cells': vector
        } as sampled
    from vectors
    inner join largest using (row_id)
)

select
    $1 as dataset,
    count(*) as sampled_rows,
    max(place) as distinct_rows,
    (select list(metric order by metric) from compared) as metrics,
    (select list_sort(list_distinct(list(shape))) from profiles) as shapes,
    min_by(sampled, (place, row_id), 2000) as modules
from ranked;
