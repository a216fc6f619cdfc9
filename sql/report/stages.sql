-- The stages of Gray et al. for the dataset whose schema is in use, as ingest counted them.
select
    unnest([1, 2, 3, 4, 5, 5]) as stage,  -- noqa: RF04
    unnest([
        'Constant metrics dropped',
        'Metrics dropped for repeating another',
        'Missing ratios of 0 / 0 set to 0',
        'Impossible rows removed',
        'Repeated rows removed',
        'Inconsistent rows removed (same metrics, both labels)'
    ]) as effect,
    unnest([
        constant_metrics,
        repeated_metrics,
        missing_filled,
        stage4_removed,
        repeated_rows,
        inconsistent_rows
    ]) as total
from main.cleansing_summary
where dataset = current_schema();
