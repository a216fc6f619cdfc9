create table audits (
    dataset varchar not null,
    data_version varchar not null,
    audit_version varchar not null,
    audited_at timestamp not null
);
comment on table audits is 'The latest audit of each dataset, even if it found nothing';
comment on column audits.data_version is 'What data_versions gave then';
comment on column audits.audit_version is 'A digest of the checks that ran';

create table audit_findings (
    dataset varchar not null,
    check_name varchar not null,
    severity varchar not null,
    count bigint not null,
    percent double,
    finding varchar not null,
    effect varchar not null,
    remedy varchar not null,
    query varchar not null
);
comment on table audit_findings is 'What the latest audit of each dataset found: a row per check';
comment on column audit_findings.severity is 'critical, warning or info';
comment on column audit_findings.effect is 'What it does to a study';
comment on column audit_findings.remedy is 'A command line';
comment on column audit_findings.query is 'SQL for the rows, or other evidence';

create table flipped_rows (
    dataset varchar not null,
    row_ids bigint[] not null,
    data_version varchar not null
);
comment on table flipped_rows is
'For the recipe no_flips: the rows whose code has the other label in an earlier release';
