create view validations as
select
    results.*,
    results.data_hash = concat_ws('+', datasets.data_hash, recipes.recipe_version) as is_current
from validation_results as results
left join datasets on results.dataset = datasets.dataset
left join recipe_versions as recipes
    on results.dataset = recipes.dataset and lower(results.view_name) = recipes.view_name;

comment on view validations is 'validation_results, and whether each is of the data as it is now';
