-- The rows of `code_samples` for the batch of datasets $1. $2 are their first metrics, $3 names the
-- batch's rows and $4 its modules.
insert into main.code_samples by name
with largest as materialized (
    -- Not by size: a copy may not say which metric that is.
    select dataset, row_id, own_id, module, effort
    from (
        select
            "its dataset" as dataset,
            unnest(min_by(row_id, (-greatest(*columns($2))::double, row_id), 4000)) as row_id
        from query_table($3)
        group by "its dataset"
    ) as chosen
    inner join query_table($4) using (row_id)
),

cells as materialized (
    select dataset, row_id, own_id, metric, case when abs(written) < 1e12 then written end as cell
    from (
        select dataset, row_id, own_id, unnest($2) as metric, unnest(listed) as written
        from (select row_id, [*columns($2)]::double[] as listed from query_table($3)) as lists
        inner join largest using (row_id)
    ) as one_a_row
),

profiles as (
    select
        dataset,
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
                then printf('%.5g %.5g %.3f', avg(cell), stddev_pop(cell), abs(corr(cell, own_id)))
        end as shape
    from cells
    group by dataset, metric
    having different > 0
),

-- Counts of the module's own code, and others only if those would not tell modules apart.
compared as (
    select dataset, metric, fineness, unit
    from (
        select profiles.*, (coalesce(kind, 'own') <> 'own')::integer * 10 + fineness as grade
        from profiles
        inner join main.column_roles using (dataset, metric)
    ) as graded
    qualify
        coalesce(sum(bits) over (
            partition by dataset order by grade range between unbounded preceding and 1 preceding
        ), 0) < 12
        and row_number() over (partition by dataset order by grade, metric) <= 30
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
    inner join compared using (dataset, metric)
    group by row_id
),

ranked as (
    select
        dataset,
        row_id,
        dense_rank() over (partition by dataset order by bulk desc, vector asc) as place,
        {
            'place': place,
            'name': main.module_key(module),
            'size': coalesce(ln(1 + effort), bulk),
            'cells': vector
        } as sampled
    from vectors
    inner join largest using (row_id)
),

samples as (
    select
        dataset,
        count(*) as sampled_rows,
        max(place) as distinct_rows,
        min_by(sampled, (place, row_id), 2000) as modules
    from ranked
    group by dataset
),

described as (
    select
        dataset,
        list(metric order by metric) filter (compared.fineness is not null) as metrics,
        list_sort(list_distinct(list(shape))) as shapes
    from profiles
    left join compared using (dataset, metric)
    group by dataset
)

select * replace (coalesce(sampled_rows, 0) as sampled_rows)
from (select unnest($1) as dataset) as given
left join samples using (dataset)
left join described using (dataset)
order by dataset;
