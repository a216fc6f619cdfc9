-- Everything that options can change about the dataset $1.
select project, label, positive, size, identifiers, column_name, role, metric
from main.datasets
inner join main.column_roles using (dataset)
where dataset = $1
order by column_number;
