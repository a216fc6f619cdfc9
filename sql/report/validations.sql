-- Every stored result of a rule, and whether the data has changed since.
select results.*, results.data_hash is distinct from datasets.data_hash as is_outdated
from main.validation_results as results
inner join main.datasets using (dataset)
order by dataset, suite, view_name, rule_number;
