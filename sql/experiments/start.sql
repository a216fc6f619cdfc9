-- $1 is the number of a new experiment, and $2 a struct that describes it.
insert into main.experiments by name
select
    $1 as experiment,
    *,
    settings::json -> 'gis' as gis,
    [] as notes,
    false as is_finished,
    current_localtimestamp() as run_at
from (select unnest($2)) as described;
