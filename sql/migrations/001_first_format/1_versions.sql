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
insert into dq_last_write values (0);

create table dq_definitions (
    schema_name varchar not null,
    part varchar not null,
    object_names varchar[] not null,
    object_kinds varchar[] not null,
    own_sql varchar
);
comment on table dq_definitions is 'The views, types and macros that dq made, by recipe or part';
comment on column dq_definitions.own_sql is 'The text of a user''s recipe, to rebuild it from';
