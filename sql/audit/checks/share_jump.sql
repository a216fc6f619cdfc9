-- The defective share is far from the previous release's, and further than chance would take it.
with shares as (
    select dataset, prepared, labelled_rows, defective_rows, defective_rows / labelled_rows as share
    from audited
    where labelled_rows > 0
)

select
    ours.dataset,
    related,
    ours.defective_rows as count,
    100 * ours.share as percent,
    100 * theirs.share as earlier_percent,
    case when abs(percent - earlier_percent) >= 25 then 'warning' else 'info' end as severity,
    format(
        'select ''{}'' as dataset, avg(defective::integer) as share from {} '
        || 'union all select ''{}'', avg(defective::integer) from {}',
        related, theirs.prepared, ours.dataset, ours.prepared
    ) as query
from pairs
inner join shares as ours on pairs.dataset = ours.dataset
inner join shares as theirs on related = theirs.dataset
where
    is_previous
    and (
        severity = 'warning'
        or greatest(ours.share, theirs.share) >= 3 * least(ours.share, theirs.share)
    )
    and abs(ours.share - theirs.share) > 3 * sqrt(
        ours.share * (1 - ours.share) / ours.labelled_rows
        + theirs.share * (1 - theirs.share) / theirs.labelled_rows
    );
