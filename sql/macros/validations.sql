create view validations as
select
    results.*,
    results.data_hash is not distinct from datasets.data_hash as is_current
from validation_results as results
left join datasets using (dataset);
comment on view validations is 'validation_results, and whether each is of the data as it is now';
