create table datasets (
    dataset varchar not null,
    project varchar not null,
    source varchar not null,
    sha256 varchar,
    label varchar,
    positive varchar,
    size varchar,
    identifiers varchar[] not null,
    ingested_at timestamp not null,
    checksum varchar,
    data_hash varchar
);
comment on table datasets is 'One row per dataset: its source, project and column roles';
comment on column datasets.label is 'The column of raw that gives `defective`; NULL if none';
comment on column datasets.size is 'The metric of prepared that measures size; NULL if none';
comment on column datasets.identifiers is 'Columns of raw that name a row, the most telling first';
comment on column datasets.checksum is 'Of the rows of raw as dq last saw them';
comment on column datasets.data_hash is 'Changes whenever the content of prepared does';

create table column_roles (
    dataset varchar not null,
    column_number integer not null,
    column_name varchar not null,
    role varchar not null,
    metric varchar,
    reason varchar
);
comment on table column_roles is 'What each column of each raw table is taken for, and why';
