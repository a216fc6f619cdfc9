-- Any dataset may turn out to be related to any other, so a change to one outdates every audit.
create macro data_version() as (
    select md5(string_agg(concat_ws(':', dataset, project, data_hash), ',' order by dataset))
    from main.datasets
);

create view current_findings as
select audit_findings.*
from main.audit_findings
inner join main.audits using (dataset)
where audits.data_version = main.data_version();

comment on macro data_version is -- noqa: PRS
'A digest of all the datasets';
comment on view current_findings is 'The audit_findings that are of the data as it is now';
