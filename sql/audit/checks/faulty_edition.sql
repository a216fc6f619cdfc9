-- The editions of the NASA sets with faults that NASA's own files do not have.
select
    dataset, edition, edition_note,
    all_rows as count,
    null::double as percent,
    -- That one's labels were changed.
    case when edition = 'other D''''' then 'critical' else 'warning' end as severity,
    format('select edition, edition_note from datasets where dataset = ''{}''', dataset) as query
from audited
where edition in ('other D''''', 'other D''', 'PROMISE', 'derived from PROMISE');
