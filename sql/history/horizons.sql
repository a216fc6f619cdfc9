-- By the repository's own last commit: a clone that is not up to date has seen no later fix.
create view git_horizons as
select project, max(time) - main.label_window() as judged_until
from main.git_commits
where time <= current_date + 2
group by project;

comment on view git_horizons is 'A release or commit after this is too recent to have a label';
