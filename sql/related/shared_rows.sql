-- Small modules look alike in any two projects, so only the larger half of a dataset is looked for
-- in the others. Rows meet by a hash of their values: no dataset is compared with every other.
create view shared_rows as
with headers as (
    select distinct metrics from main.code_samples
),

comparisons as (
    select distinct
        ours.metrics,
        list_sort(list_intersect(ours.metrics, theirs.metrics)) as common
    from headers as ours, headers as theirs
    where len(common) > 1
),

readings as materialized (
    select
        metrics,
        hash(common) as reading,
        len(common) as compared,
        [list_position(metrics, metric) for metric in common] as positions
    from comparisons
),

sampled as (
    select dataset, reading, compared, distinct_rows, positions, unnest(modules, max_depth := 2)
    from main.code_samples
    inner join readings using (metrics)
),

vectors as materialized (
    select
        dataset,
        reading,
        compared,
        hash(reading, list_select(cells, positions)) as fingerprint,
        any_value(list_select(cells, positions)) as vector,
        min(place) as place,
        min(place) <= least(ceil(any_value(distinct_rows) / 2), 1000) as is_large
    from sampled
    group by dataset, reading, compared, fingerprint
),

-- Rows spliced from two of a like size show how many would match by chance. Splicing loosens
-- the ties between metrics, so it shows too few: they count three times.
spliced as materialized (
    select
        dataset,
        compared,
        fingerprint,
        count(*) over (partition by dataset, reading) as large_rows,
        lead(vector, 1, []) over (partition by dataset, reading order by place) as next_vector,
        reading,
        vector
    from vectors
    where is_large
),

sought as (
    select dataset, reading, compared, large_rows, fingerprint, 1 as is_real from spliced
    union all
    select
        dataset, reading, compared, large_rows,
        hash(reading, [case when i % 2 = 0 then next_vector[i] else c end for c, i in vector]),
        0 as is_real
    from spliced
),

matches as (
    select
        sought.dataset,
        vectors.dataset as related,
        sought.compared,
        any_value(large_rows) as large_rows,
        sum(is_real)::bigint as shared,
        count(*) - shared as by_chance
    from sought
    inner join vectors
        on sought.fingerprint = vectors.fingerprint and sought.dataset <> vectors.dataset
    group by sought.dataset, vectors.dataset, sought.reading, sought.compared
)

select matches.dataset, related, shared, shared = large_rows as is_contained
from matches
inner join main.code_samples as ours on matches.dataset = ours.dataset
inner join main.code_samples as theirs on related = theirs.dataset
where
    compared = len(list_intersect(ours.metrics, theirs.metrics))
    and shared - 3 * by_chance >= greatest(
        3, least(8, large_rows / 2), least(large_rows, theirs.distinct_rows / 2) / 20
    );

comment on view shared_rows is
'Pairs where many larger rows of a dataset are in another, up to rounding and units';
