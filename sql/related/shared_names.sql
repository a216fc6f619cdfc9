-- Two projects can both have Main and Utils, or Class1 to Class99. So names count if they are
-- qualified and differ in more than their numbers, or if the modules so named are alike in size.
create view shared_names as
with sampled as (
    select dataset, unnest(modules, max_depth := 2) from main.code_samples
),

named as (
    select
        dataset,
        name,
        max(size) as size,
        count(*) over (partition by dataset) as names,
        case
            when regexp_matches(name, '\..*\.|.{20}') then hash(regexp_replace(name, '\d', '', 'g'))
        end as stem,
        count(*) over (partition by dataset, stem) = 1 as has_own_stem
    from sampled
    where name is not null
    group by dataset, name
),

pairs as (
    select ours.dataset as one, theirs.dataset as other, count(*) as shared
    from named as ours
    inner join named as theirs on ours.name = theirs.name and ours.dataset < theirs.dataset
    group by ours.dataset, theirs.dataset
    having
        shared >= greatest(5, min(least(ours.names, theirs.names)) / 10)
        and (
            -- The distinct stems. Most are known to be so, which saves sifting them.
            count(case when ours.has_own_stem then ours.stem end)
            + count(distinct case when not ours.has_own_stem then ours.stem end) > shared / 2
            or shared >= 10 and corr(ours.size, theirs.size) between 0.7 and 1.01
        )
)

select unnest([one, other]) as dataset, unnest([other, one]) as related, shared from pairs;

comment on view shared_names is 'Pairs of datasets in which many modules have the same names';
