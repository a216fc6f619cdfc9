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

sampled as (
    select
        dataset,
        common,
        distinct_rows,
        [list_position(metrics, metric) for metric in common] as positions,
        unnest(modules, max_depth := 2)
    from main.code_samples
    inner join comparisons using (metrics)
),

vectors as materialized (
    select
        dataset,
        common,
        list_select(cells, positions) as vector,
        min(place) as place,
        min(place) <= least(ceil(any_value(distinct_rows) / 2), 1000) as is_large
    from sampled
    group by dataset, common, vector
),

-- Rows spliced from two of a like size show how many would match by chance. Splicing loosens
-- the ties between metrics, so it shows too few: they count three times.
sought as (
    select
        dataset,
        common,
        count(*) over (partition by dataset, common) as large_rows,
        lead(vector, 1, []) over (partition by dataset, common order by place) as next_vector,
        unnest([
            hash(common, vector),
            hash(common, [case when i % 2 = 0 then next_vector[i] else c end for c, i in vector])
        ]) as fingerprint,
        unnest([true, false]) as is_real
    from vectors
    where is_large
),

matches as (
    select
        sought.dataset,
        vectors.dataset as related,
        sought.common,
        any_value(large_rows) as large_rows,
        count(*) filter (where is_real) as shared,
        count(*) filter (where not is_real) as by_chance
    from sought
    inner join vectors
        on
            fingerprint = hash(vectors.common, vectors.vector)
            and sought.dataset <> vectors.dataset
    group by all
)

select matches.dataset, related, shared, shared = large_rows as is_contained
from matches
inner join main.code_samples as ours on matches.dataset = ours.dataset
inner join main.code_samples as theirs on related = theirs.dataset
where
    len(common) = len(list_intersect(ours.metrics, theirs.metrics))
    and shared - 3 * by_chance >= greatest(
        3, least(8, large_rows / 2), least(large_rows, theirs.distinct_rows / 2) / 20
    );

comment on view shared_rows is
'Pairs where many larger rows of a dataset are in another, up to rounding and units';
