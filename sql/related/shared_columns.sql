-- A copy may rename, rescale or standardise every column. Each still has the same distribution.
create view shared_columns as
with columns_of as (
    select dataset, sampled_rows, len(shapes) as different, unnest(shapes) as shape
    from main.code_samples
)

select
    ours.dataset,
    theirs.dataset as related,
    count(*) as shared
from columns_of as ours
inner join columns_of as theirs using (sampled_rows, shape)
where ours.dataset <> theirs.dataset
group by ours.dataset, theirs.dataset, ours.different, theirs.different
having
    shared > 0.7 * least(ours.different, theirs.different)
    and shared >= least(2, greatest(ours.different, theirs.different));

comment on view shared_columns is 'Pairs of datasets with the same columns, under any names';
