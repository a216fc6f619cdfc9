-- $1 is a list of results, each a struct. A user's recipe decides the rows of its views, and so is
-- part of their hash.
insert into validation_results by name
select
    results.* exclude ("percent", data_hash),
    concat_ws('+', results.data_hash, recipes.recipe_version) as data_hash,
    current_localtimestamp() as validated_at
from (select unnest($1, max_depth := 2)) as results
left join recipe_versions as recipes
    on results.dataset = recipes.dataset and lower(results.view_name) = recipes.view_name;
