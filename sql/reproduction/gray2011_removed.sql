-- Figures 1 and 2 of Gray et al. (2011). Stage 5 is measured against what stage 4 leaves.
select  -- noqa: ST06
    dataset,
    100 * stage4_removed / rows as impossible_percent,
    100 * repeated_rows / (rows - stage4_removed) as repeated_percent,
    100 * inconsistent_rows / (rows - stage4_removed) as inconsistent_percent,
    values_removed_percent
from main.cleansing_summary
order by dataset;
