-- The metrics of Kamei et al. (2013), as plain counts. Each knows only the commits before its own.
create view git_change_metrics as
with commits as (
    select
        project,
        tag,
        commit_number,
        hash,
        time,
        author,
        year(time) as year,
        row_number() over (partition by project, tag order by time, commit_number) as place
    from main.git_ancestors
    inner join main.git_commits using (project, commit_number)
    semi join main.git_changes using (project, commit_number)
    where len(parents) < 2
),

touches as (
    select
        commits.*,
        file,
        added,
        deleted,
        lines_before,
        regexp_extract(coalesce(path, old_path), '^[^/]*/') as subsystem,
        regexp_extract(coalesce(path, old_path), '^.*/') as folder,
        (added + deleted) / nullif(sum(added + deleted) over (partition by project, tag, place), 0)
            as share,
        lag(place) over earlier as last_place,
        date_diff('second', lag(time) over earlier, time) as idle_seconds,
        list(distinct author) over (earlier rows between unbounded preceding and 1 preceding)
            as earlier_authors
    from commits
    inner join main.git_changes using (project, commit_number)
    window earlier as (partition by project, tag, file order by place)
),

in_subsystems as (
    select
        project,
        tag,
        place,
        row_number() over (partition by project, tag, author, subsystem order by place) - 1 as seen
    from touches
    group by project, tag, place, author, subsystem
),

experience as (
    select project, tag, place, sum(seen)::bigint as sexp from in_subsystems
    group by project, tag, place
),

years as (
    select project, tag, author, year, count(*) as n from commits
    group by project, tag, author, year
),

earlier_years as (
    select project, tag, author, ours.year, sum(theirs.n / (1 + ours.year - theirs.year)) as weight
    from years as ours
    inner join years as theirs using (project, tag, author)
    where theirs.year < ours.year
    group by project, tag, author, ours.year
),

of_files as (
    select
        project,
        tag,
        place,
        count(distinct subsystem) as ns,
        count(distinct folder) as nd,
        count(*) as nf,
        round(abs(coalesce(sum(share * log2(nullif(share, 0))), 0)), 6) as entropy,
        sum(added)::bigint as la,
        sum(deleted)::bigint as ld,
        sum(lines_before)::bigint as lt,
        coalesce(list_unique(flatten(list(earlier_authors))), 0)::bigint as ndev,
        round(coalesce(avg(idle_seconds), 0) / 86400, 3) as age,
        count(distinct last_place) as nuc
    from touches
    group by project, tag, place
)

select
    project,
    tag,
    hash,
    time,
    of_files.* exclude (project, tag, place),
    ((project, hash) in (select fixes.project, fixes.hash from main.git_fixes as fixes))::bigint
        as fix,
    row_number() over (partition by project, tag, author order by place) - 1 as exp,
    round(
        row_number() over (partition by project, tag, author, year order by place) - 1
        + coalesce(weight, 0), 3
    ) as rexp,
    sexp,
    place
from commits
inner join of_files using (project, tag, place)
inner join experience using (project, tag, place)
left join earlier_years using (project, tag, author, year);

comment on view git_change_metrics is
'Kamei''s metrics of each commit of each release, other than merges';
