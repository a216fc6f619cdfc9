-- The counts in the text of Gray et al. (2011).
with counts as (
    select
        sum(constant_metrics) filter (where dataset = 'kc4') as "Constant metrics in KC4",
        sum(repeated_metrics) as "Repeated metrics in all sets",
        count_if(missing_filled + missing_left > 0) as "Sets with missing values",
        count_if(stage4_removed > 0) as "Sets that lose rows in stage 4",
        (select count_if(loc_total = 0) from mc1.prepared) as "Modules of MC1 with no lines of code"
    from main.cleansing_summary
)

select finding, "count"
from counts
unpivot ("count" for finding in (columns(*)));
