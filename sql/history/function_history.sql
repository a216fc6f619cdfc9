-- Of the functions in `measured`, which are of release $2 of project $1: who wrote their lines.
with lines as (
    select
        path,
        line,
        origin,
        author,
        greatest(date_diff('second', time, released), 0) // 86400 as days_ago
    from main.git_releases
    inner join main.git_release_files using (project, tag)
    inner join main.git_release_lines using (project, tag, file)
    inner join main.git_commits as commits using (project)
    where project = $1 and tag = $2 and origin = commits.commit_number
)

select
    measured.path,
    function,
    count(distinct origin) as commits,
    count(distinct origin) filter (days_ago <= 365) as recent_commits,
    count(distinct author) as authors,
    max(days_ago) as age_days,
    min(days_ago) as unchanged_days
from measured
inner join lines on measured.path = lines.path and line between first_line and last_line
group by measured.path, function;
