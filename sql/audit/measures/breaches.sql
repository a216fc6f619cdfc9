-- The rows that break a rule of the suite $1 in `ruled`, which is its rule view over a
-- batch of the datasets $2. $3 is what was added to the row ids of each.
insert into breaches
select $2[list_position($3, row_id >> 32 << 32)], row_id, $1, rule
from main.broken_rules('ruled');
