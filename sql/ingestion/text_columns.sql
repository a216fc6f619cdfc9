-- What the text columns $1 of `raw` hold, up to row $2.
with cells as (
    select
        unnest($1) as column_name,
        unnest([*columns($1)]) as cell
    from raw
    where row_id <= $2
)

select
    column_name,
    count(*) as filled,
    count(distinct cell) as different,
    min(cell) as example,
    bool_and(regexp_full_match(cell, '[^\d.:/\\]*[\d.]+')) as is_numbering
from cells
where cell is not null
group by column_name;
