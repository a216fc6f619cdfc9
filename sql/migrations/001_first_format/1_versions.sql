create table dq_migrations (
    migration integer not null,
    applied_at timestamp not null
);
comment on table dq_migrations is 'Migrations applied to this file. The highest is its format';

create table dq_sql_files (
    sql_file varchar not null,
    sql_version varchar not null
);
comment on table dq_sql_files is 'The version of each SQL file that the views were built from';

create table dq_last_write (
    modified_ns bigint not null
);
comment on table dq_last_write is 'The modification time that dq gave this file on closing it';
