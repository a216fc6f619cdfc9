-- How the column $2 of the dataset $1, whose raw table is $3, differs from its label.
insert into second_labels
with opinions as (
    select row_id, columns([$2]) as opinion from query_table($3)
),

-- Counted first, as reading a word is slow and there are few.
tallies as (
    select opinion, defective, count(*) as n
    from modules
    inner join opinions on modules.row_id % 4294967296 = opinions.row_id
    where dataset = $1
    group by opinion, defective
),

judged as (
    select main.is_defective(opinion) as says, defective, n from tallies
)

select
    $1,
    $2,
    sum(n * (defective and not says)::integer),
    sum(n * (says and not defective)::integer),
    sum(n * (says and defective)::integer)
from judged;
