create macro dataset_digest(dataset, project, data_hash) as
md5(string_agg(concat_ws(':', dataset, project, data_hash), ',' order by dataset));

-- A dataset's findings rest on it and on those related to it. `pairs` names `related_datasets`.
create macro data_versions(pairs) as table
    with kin as (
        select dataset, related from query_table(pairs)
        union all
        select dataset, dataset as related from main.datasets
    )

    select kin.dataset, main.dataset_digest(related, project, data_hash) as data_version
    from kin
    inner join main.datasets on related = datasets.dataset
    group by kin.dataset;

-- Each dataset has a view that asks for this, so it does without `related_datasets`. By
-- earlier_releases, they are in its project, or have an earlier date if it is alone there.
create macro releases_version(dataset_name) as (
    with own as (
        select dataset, project, released, count(*) over (partition by project) = 1 as is_alone
        from main.datasets
    )

    select main.dataset_digest(other.dataset, other.project, other.data_hash)
    from own
    inner join main.datasets as other
        on own.project = other.project or is_alone and own.released > other.released
    where own.dataset = dataset_name
);

create view current_audits as
select audits.*
from main.audits
inner join main.data_versions('main.related_datasets') using (dataset, data_version);

create view current_findings as
select * from main.audit_findings
where dataset in (select current_audits.dataset from main.current_audits);

comment on macro dataset_digest is -- noqa: PRS
'A digest of some rows of datasets';
comment on macro table data_versions is 'A digest of each dataset and of those related to it';
comment on macro releases_version is 'A digest of a dataset and of all that may be its releases';
comment on view current_audits is 'The audits that are of the data as it is now';
comment on view current_findings is 'The audit_findings that are of the data as it is now';
