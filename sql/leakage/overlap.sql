-- Seen data in the view $1, under $2 plain folds, $3 repeats and the seed $4.
select repeated_percent, seen_percent, expected_percent, seen_metrics_percent
from main.seen_data($1, $2, $3, $4), main.expected_seen_data($1, $2);
