-- The one notion of "holds the same code". Each pair is here both ways round.
create view related_datasets as
with equal_rows as materialized (
    select * from main.shared_rows
),

by_content as materialized (
    select dataset, related, 'module names' as evidence, false as is_copy from main.shared_names
    union all
    -- A part of a larger dataset is a copy if it is most of it, or of the same project.
    select
        unnest([equal_rows.dataset, related]),
        unnest([related, equal_rows.dataset]),
        'equal rows',
        is_contained and (part.distinct_rows >= 0.75 * whole.distinct_rows or (
            select count(distinct project) = 1 from main.datasets
            where datasets.dataset in (equal_rows.dataset, related)
        ))
    from equal_rows
    inner join main.code_samples as part on equal_rows.dataset = part.dataset
    inner join main.code_samples as whole on related = whole.dataset
    union all
    -- Where rows can be compared, they tell a copy from a release that changed little.
    select shared_columns.dataset, shared_columns.related, 'equal columns', true
    from main.shared_columns
    anti join equal_rows using (dataset, related)
    anti join equal_rows as reversed
        on shared_columns.dataset = reversed.related and shared_columns.related = reversed.dataset
),

-- What holds one release's code is related to the project's other releases too.
related_projects as (
    select project, project as other_project from main.datasets
    union
    select ours.project, theirs.project as other_project
    from by_content
    inner join main.datasets as ours on by_content.dataset = ours.dataset
    inner join main.datasets as theirs on related = theirs.dataset
),

findings as (
    select
        dataset,
        related,
        list_sort(list(distinct evidence)) as found,
        bool_or(is_copy) as is_copy
    from by_content
    group by dataset, related
),

releases as (
    select dataset, project, level, released, main.release_version(release_name) as version
    from main.datasets
)

select
    ours.dataset,
    theirs.dataset as related,
    case
        when ours.project = theirs.project then list_concat(['same project'], found)
        else coalesce(found, ['related projects'])
    end as evidence,
    is_copy is true as is_copy,
    case
        -- A project's functions are no release of its files.
        when (ours.level = 'function') <> (theirs.level = 'function') then null
        when ours.released < theirs.released then ours.dataset
        when theirs.released < ours.released then theirs.dataset
        when ours.released = theirs.released or ours.project <> theirs.project then null
        when main.is_earlier(ours.version, theirs.version) then ours.dataset
        when main.is_earlier(theirs.version, ours.version) then theirs.dataset
    end as earlier
from related_projects
inner join releases as ours on related_projects.project = ours.project
inner join releases as theirs on other_project = theirs.project and ours.dataset <> theirs.dataset
left join findings on ours.dataset = findings.dataset and theirs.dataset = findings.related;

comment on view related_datasets is
'Pairs that hold the same code, the evidence, and which is the earlier if that is known';
