-- With fewer than ten rows, a class is missing from some test fold of a 10-fold cross-validation.
select
    dataset, varying_metrics,
    rare_rows as count,
    rare_rows = defective_rows as is_defective,
    100 * count / labelled_rows as percent,
    case
        when count < 10 then 'critical'
        when count < varying_metrics then 'warning'
        else 'info'
    end as severity,
    format('select * from {} where defective = {}', prepared, is_defective) as query
from audited
where count > 0 and count < greatest(10, 5 * varying_metrics);
