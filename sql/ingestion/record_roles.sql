-- $1 is the dataset, and $2 a struct of lists, each with an item for every column of its file.
insert into main.column_roles by name
select $1 as dataset, generate_subscripts(role, 1) as column_number, unnest(columns(*))
from (select unnest($2)) as lists;
