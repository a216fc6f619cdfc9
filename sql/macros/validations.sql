create view validations as
select
    results.*,
    coalesce(results.data_hash = datasets.data_hash, false) as is_current
from validation_results as results
left join datasets using (dataset);

comment on view validations is 'validation_results, and whether each is of the data as it is now';
