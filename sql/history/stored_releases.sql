-- The releases of project $1 that have a dataset.
select tag, hash, has_lines, list(level) as levels
from main.git_releases
inner join main.git_commits using (project, commit_number)
inner join main.git_datasets using (project, tag)
where project = $1
group by tag, hash, has_lines
order by tag;
