-- Follows assign_batch.sql. The folds of its dataset $1, to whose row ids $2 was added.
select row_id - $2 as row_id, repeat, fold from "dq assigned"
where dataset = $1
order by repeat, row_id;
