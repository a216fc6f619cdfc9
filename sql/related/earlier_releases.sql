-- The one notion of "earlier release" and of "previous release". `pairs` names `related_datasets`,
-- or its rows among some chosen datasets. A release's `age` is how many releases are before it.
create macro earlier_releases(pairs) as table
    with releases as materialized (
        select dataset, earlier
        from (
            select *, list_contains(evidence, 'same project') as is_own from query_table(pairs)
        ) as judged
        -- Projects that merely share a library are not releases of one another. Shared code counts
        -- only for a dataset that is alone in its project, as one named by a commit hash is.
        qualify
            earlier = related
            and (
                is_own
                or evidence <> ['related projects']
                and not bool_or(is_own) over (partition by dataset)
            )
    ),

    ages as (
        select dataset as earlier, count(*) as age from releases
        group by dataset
    )

    select dataset, earlier, coalesce(ages.age, 0) as age
    from releases
    left join ages using (earlier);

-- `releases` names a result of earlier_releases, and `candidates` all or some of its rows. Where
-- the order is only partly known, a dataset has several that may be the latest.
create macro previous_releases(candidates, releases) as table
    with overtaken as (
        select later.dataset, known.earlier
        from query_table(candidates) as later
        inner join query_table(releases) as known on later.earlier = known.dataset
    )

    select * from query_table(candidates)
    anti join overtaken using (dataset, earlier);

comment on macro table earlier_releases is -- noqa: PRS
'Each dataset of some related_datasets with each release known to be before it';
comment on macro table previous_releases is 'The latest of each dataset''s earlier_releases';
