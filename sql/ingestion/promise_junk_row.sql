-- The made-up row that opens PROMISE's copy of each NASA set.
select row_id
from prepared
where loc_total::float = 1.1::float and cyclomatic_complexity::float = 1.4::float;
