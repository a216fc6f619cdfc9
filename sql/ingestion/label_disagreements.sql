-- The number of rows of `raw` that the columns $1 do not all put in the same class.
with classes as (
    select main.is_defective(columns($1)) from raw
)

select count(*) as disagreements
from classes
where least(*columns(*)) <> greatest(*columns(*));
