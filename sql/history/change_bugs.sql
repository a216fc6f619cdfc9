create view git_change_bugs as
select distinct
    project,
    origin.hash,
    bug,
    fixes.hash as fix,
    fixes.time as fixed,
    subject
from main.git_fixes as fixes
inner join main.git_line_origins as blamed using (project, commit_number)
inner join main.git_commits as origin using (project)
where
    blamed.origin = origin.commit_number
    -- That code was inserted after a line shows a fault in its file, but not in its commit.
    and is_changed
    and fixes.time <= origin.time + main.label_window();

comment on view git_change_bugs is
'Why a commit is defective: the later fixes that changed a line of code that it wrote';
