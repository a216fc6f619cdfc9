-- Gray et al. (2011): the test rows that plain 10-fold cross-validation also trains on.
select
    dataset,
    round(all_rows * expected_percent / 100)::bigint as count,
    expected_percent as percent,
    case when percent >= 30 then 'critical' when percent >= 10 then 'warning' else 'info' end
        as severity,
    format('select * from expected_seen_data(''{}'', 10)', prepared) as query
from main.expected_seen_by_dataset('modules', 10)
inner join audited using (dataset)
where percent >= 5;
