-- Those of the columns $1 of `prepared` that mark no clean row and, between them, every defective
-- one. A column that does so alone is a copy, and no part of a group.
with cells as (
    select row_id, defective, unnest($1) as metric, unnest([*columns($1)]::double[]) as cell
    from prepared
    where defective is not null
),

marks as (
    select row_id, defective, metric from cells
    where cell <> 0
),

label as (
    select count(*) filter (defective) as defective_rows from prepared
),

terms as (
    select metric from marks
    group by metric
    having bool_and(defective) and count(*) < (select defective_rows from label)
),

covered as (
    select count(distinct row_id) as marked_rows from marks
    where metric in (select metric from terms)
)

select metric, 'term' as finding
from terms
cross join label
cross join covered
where marked_rows = defective_rows;
