-- What the metrics of project $1 depend on, besides the commit. The list of bugs gives past fixes.
select read_as, md5(string_agg(issue order by issue)) as bugs
from main.git_projects
left join main.git_bugs using (project)
where project = $1
group by read_as;
