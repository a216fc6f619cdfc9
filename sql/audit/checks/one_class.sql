select
    dataset, label, defective_rows,
    labelled_rows as count,
    100.0::double as percent,
    'critical' as severity,
    format(
        'select {}, count(*) as row_count from {}.raw group by all', identifier(label), schema
    ) as query
from audited
where labelled_rows > 0 and rare_rows = 0;
