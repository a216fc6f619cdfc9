-- Those of the dataset names $1 that SQL takes only in quotes.
select dataset
from (select unnest($1) as dataset) as given
where
    regexp_matches(dataset, '^[0-9]')
    or dataset in (
        select keyword_name from duckdb_keywords()
        where keyword_category in ('reserved', 'type_function')
    )
order by dataset;
