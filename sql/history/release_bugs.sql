-- The evidence for the labels of files and functions: a row for each line that a fix blames.
create view git_release_bugs as
with later_fixes as (
    select
        project,
        tag,
        released,
        fixes.* exclude (project, affected),
        -- A snapshot's date is no version.
        main.release_version('-' || regexp_replace(tag, '^\d{4}-\d\d-\d\d$', '')) as version,
        [
            main.release_version('-' || name) for name in affected
            if main.release_version('-' || name) is not null
        ] as affected
    from main.git_releases
    inner join main.git_fixes as fixes using (project)
    anti join main.git_ancestors as held
        on
            fixes.project = held.project
            and git_releases.tag = held.tag
            and fixes.commit_number = held.commit_number
    -- A fix can wait on its branch for a while.
    where
        time > released - to_months(3)
        and (time <= released + main.label_window() or len(fixes.affected) > 0)
),

held_fixes as (
    select distinct project, tag, bug, true as has_a_fix
    from main.git_ancestors
    inner join main.git_fixes using (project, commit_number)
),

compared as (
    select
        *,
        version is not null and len(affected) > 0 as is_stated,
        len([v for v in affected if main.is_earlier(v, version)]) as earlier_versions,
        len([v for v in affected if main.is_earlier(version, v)]) as later_versions
    from later_fixes
    left join held_fixes using (project, tag, bug)
),

judged as (
    select * from compared
    where
        -- An earlier fix of a bug that the release has a fix of is a copy on another branch.
        (time > released or has_a_fix is null)
        and case
            when not is_stated then time <= released + main.label_window()
            -- A bug stays from the first version that it affects until a release has its fix.
            when earlier_versions > 0 and has_a_fix is null then true
            -- The release itself is listed.
            else earlier_versions + later_versions < len(affected)
        end
)

select
    project,
    judged.tag,
    path,
    lines.line,
    bug,
    judged.hash as fix,
    judged.time as fixed,
    subject,
    origin.hash as origin,
    is_changed,
    is_stated
from judged
inner join main.git_line_origins as blamed using (project, commit_number)
inner join main.git_release_files using (project, tag, file)
left join main.git_release_lines as lines using (project, tag, file, origin, origin_line)
inner join main.git_commits as origin using (project)
where
    blamed.origin = origin.commit_number
    and (is_stated or exists (
        from main.git_ancestors as held
        where
            judged.project = held.project
            and judged.tag = held.tag
            and blamed.origin = held.commit_number
    ));

comment on view git_release_bugs is
'Why a file of a release is defective: the later fixes, and the lines that they blame';
comment on column git_release_bugs.line is 'In the release, if that was mined by function';
comment on column git_release_bugs.origin is 'The commit that wrote the line';
comment on column git_release_bugs.is_changed is 'False if the fix only inserted code after it';
comment on column git_release_bugs.is_stated is 'Whether the bug''s affected versions decided';
