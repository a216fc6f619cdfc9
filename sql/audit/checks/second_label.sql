-- The file has another label for the same rows. The share that matters is of those that either
-- calls defective: on the many clean rows, any two labels agree.
select
    dataset, label, column_name, missed, added, agreed,
    missed + added as count,
    100 * count / labelled_rows as percent,
    case when count > 3 * agreed then 'warning' else 'info' end as severity,
    format(
        'select row_id, {0}, {1} from {2}.raw where row_id in (select row_id from {3} '
        || 'join (select row_id, is_defective({1}) as "it says" from {2}.raw) using (row_id) '
        || 'where defective <> "it says")',
        identifier(label), identifier(column_name), schema, prepared
    ) as query
from second_labels
inner join audited using (dataset)
where count > 0
qualify row_number() over (partition by dataset order by count desc, column_name asc) = 1;
