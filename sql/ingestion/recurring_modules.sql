-- Whether a module, which the columns $1 of `raw` name, has more than one value of the column $2.
with releases as (
    select distinct row(*columns($1)) as module, columns([$2]) as version from raw
)

select count(*) > count(distinct module) as is_recurring
from releases;
