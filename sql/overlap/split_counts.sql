-- Follows split.sql, whose result is the table "dq split".
select
    count(*) as test_rows,
    sum(is_seen::integer)::bigint as seen,
    100 * seen / test_rows as seen_percent,
    count(*) filter (where is_seen_in_metrics) as seen_metrics,
    100 * seen_metrics / nullif(test_rows, 0) as seen_metrics_percent
from "dq split";
