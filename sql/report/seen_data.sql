select
    repeated_percent,
    expected_percent as seen_percent
from main.expected_seen_data('prepared', 10);
