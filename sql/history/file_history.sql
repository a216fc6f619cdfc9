-- From the release's ancestors alone. A merge repeats its branch's changes, and is not counted.
create view git_file_history as
with fixes as (
    select distinct project, commit_number from main.git_fixes
),

past as (
    select
        project,
        tag,
        file,
        author,
        added,
        deleted,
        greatest(date_diff('second', time, released), 0) / 86400 as days_ago,
        fixes.project is not null as is_fix
    from main.git_releases
    inner join main.git_ancestors as held using (project, tag)
    inner join main.git_commits as commits using (project)
    inner join main.git_changes as changes using (project)
    left join fixes
        on changes.project = fixes.project and changes.commit_number = fixes.commit_number
    where
        held.commit_number = commits.commit_number
        and commits.commit_number = changes.commit_number
        and len(parents) < 2
),

by_author as (
    select
        project,
        tag,
        file,
        count(*) as commits,
        count(*) / sum(count(*)) over (partition by project, tag, file) as share,
        count(*) filter (days_ago <= 365) as recent,
        -- In whole numbers, whose sum is the same in any order.
        sum((1e6 * 0.5 ** (days_ago / 365))::bigint) as decayed,
        count(*) filter (is_fix) as fixes,
        sum(added) as added,
        sum(deleted) as deleted,
        max(days_ago) as first_days,
        min(days_ago) as last_days
    from past
    group by project, tag, file, author
)

select
    project,
    tag,
    path,
    coalesce(sum(commits), 0)::bigint as commits,
    coalesce(sum(recent), 0)::bigint as recent_commits,
    round(coalesce(sum(decayed), 0) / 1e6, 3) as decayed_commits,
    coalesce(sum(fixes), 0)::bigint as past_fixes,
    count(commits) as authors,
    round(coalesce(max(share), 0), 3) as main_author_share,
    coalesce(sum(added), 0)::bigint as lines_added,
    coalesce(sum(deleted), 0)::bigint as lines_deleted,
    floor(coalesce(max(first_days), 0))::bigint as age_days,
    floor(coalesce(min(last_days), 0))::bigint as unchanged_days
from main.git_release_files
left join by_author using (project, tag, file)
group by project, tag, path;

comment on view git_file_history is 'The history metrics of each file of each release';
