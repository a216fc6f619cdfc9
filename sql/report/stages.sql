-- The stages of Gray et al. for the dataset whose schema is in use, as ingest counted them.
select stage, "action", "count"
from main.cleansing_summary, lateral (
    values
    (1, 'Constant metrics dropped', constant_metrics),
    (2, 'Metrics dropped for repeating another', repeated_metrics),
    (3, 'Missing ratios of 0 / 0 set to 0', missing_filled),
    (4, 'Impossible rows removed', stage4_removed),
    (5, 'Repeated rows removed', repeated_rows),
    (5, 'Inconsistent rows removed (same metrics, both labels)', inconsistent_rows)
) as stages (stage, "action", "count")
where dataset = current_schema()
order by stage, "action" desc;
