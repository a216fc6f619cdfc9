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
    data_hash varchar,
    options varchar,
    edition varchar,
    edition_note varchar
);
comment on table datasets is 'One row per dataset: its source, project and column roles';
comment on column datasets.label is 'The column of raw that gives `defective`; NULL if none';
comment on column datasets.positive is 'The values of the label that mean defective';
comment on column datasets.size is 'The metric of prepared that measures size; NULL if none';
comment on column datasets.identifiers is 'Columns of raw that name a row, the most telling first';
comment on column datasets.checksum is 'Of the rows of raw as dq last saw them';
comment on column datasets.data_hash is 'Changes whenever the content of prepared does';
comment on column datasets.options is 'The options that it was ingested with, as JSON';
comment on column datasets.edition is 'The known edition of a NASA set that its content matches';
comment on column datasets.edition_note is 'What is known to be wrong with that edition';

create table column_roles (
    dataset varchar not null,
    column_number integer not null,
    column_name varchar not null,
    role varchar not null,
    metric varchar,
    reason varchar
);
comment on table column_roles is 'What each column of each raw table is taken for, and why';
comment on column column_roles.role is 'label, metric, identifier or left out';
comment on column column_roles.metric is 'For a metric, its name in prepared';
