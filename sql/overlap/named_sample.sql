-- Of each of the datasets $1, up to 10,000 modules whose name does not recur in it. They are chosen
-- by name, so that two releases have the same ones.
with names as (
    select dataset, min(row_id) as row_id, ('0x' || md5(module)[:15])::bigint as name
    from "dq modules"
    where module is not null and dataset in (select unnest($1))
    group by dataset, module
    having count(*) = 1
    qualify row_number() over (partition by dataset order by name) <= 10000
)

select dataset, name, cells
from "dq modules"
inner join names using (dataset, row_id);
