-- $1 is a struct with a field for each column that ingest fills.
insert into main.datasets by name
select *, current_localtimestamp() as ingested_at
from (select unnest($1)) as given;
