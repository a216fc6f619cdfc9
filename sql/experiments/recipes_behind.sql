-- For each dataset, the version of the user's recipes behind the view $1 and the training view $2.
select dataset, string_agg(recipe_version, '+' order by view_name) as recipe_version
from main.recipe_versions
where view_name in (lower($1), lower($2))
group by dataset;
