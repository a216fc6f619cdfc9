-- $1 is a list of results, each a struct.
insert into validation_results by name
select * exclude ("percent"), current_localtimestamp() as validated_at
from (select unnest($1, max_depth := 2)) as results;
