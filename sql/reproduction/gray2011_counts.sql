-- The counts in the text of Gray et al. (2011).
select
    unnest([
        'Constant metrics in KC4',
        'Repeated metrics in all sets',
        'Sets with missing values',
        'Sets that lose rows in stage 4',
        'Modules of MC1 with no lines of code'
    ]) as finding,
    unnest([
        sum(constant_metrics) filter (where dataset = 'kc4'),
        sum(repeated_metrics),
        count_if(missing_filled + missing_left > 0),
        count_if(stage4_removed > 0),
        (select count_if(loc_total = 0) from mc1.prepared)
    ])::bigint as count
from main.cleansing_summary;
