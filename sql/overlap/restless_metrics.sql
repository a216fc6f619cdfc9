-- Which of the metrics $3 change between the view $4 of the datasets $1 and $2 where the code does
-- not, as a metric of history or of the surroundings does. For metrics whose kind is unknown.
with both_datasets as (
    select * from main.named_rows($1, $4)
    union all by name
    select * from main.named_rows($2, $4)
),

in_each_once as (
    select "its name" from both_datasets
    group by "its name"
    having count(*) = 2 and count(distinct "its dataset") = 2
    order by md5("its name")
    limit 5000
),

sampled as (
    select "its name", columns($3)::double
    from both_datasets
    semi join in_each_once using ("its name")
),

cells as materialized (
    select
        "its name" as module,
        "its metric" as metric,
        min("its cell") as low,
        low = max("its cell") as is_equal
    from sampled
    unpivot ("its cell" for "its metric" in (columns($3)))
    group by "its name", "its metric"
),

-- A metric with many values that still agrees more often than by chance shows which modules are
-- unchanged: if the code is edited, such a metric moves.
agreement as (
    select
        metric,
        round(entropy(low), 9) as bits,
        avg(is_equal::integer) - 2 ** -bits as beyond_chance
    from cells
    group by metric
),

witnesses as (
    select metric from agreement
    qualify beyond_chance >= median(beyond_chance) over () / 4
    order by bits desc, metric asc
    limit 3
),

unchanged as (
    select module from cells
    semi join witnesses using (metric)
    group by module
    having bool_and(is_equal)
),

restless as (
    select metric from cells
    semi join unchanged using (module)
    group by metric
    having count_if(not is_equal) > greatest(0.03 * count(*), 2)
)

-- If most metrics move, the witnesses agreed by chance, and show nothing.
select metric from restless
qualify count(*) over () < (select count(*) from agreement) / 2;
