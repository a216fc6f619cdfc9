create table validation_results (
    dataset varchar not null,
    suite varchar not null,
    view_name varchar not null,
    rule_number integer not null,
    rule varchar not null,
    status varchar not null,
    severity varchar not null,
    violations bigint,
    checked_rows bigint,
    example_row_ids bigint[],
    detail varchar,
    description varchar,
    query varchar,
    expectation json not null,
    result json,
    data_hash varchar not null,
    sql_version varchar not null,
    validated_at timestamp not null
);
comment on table validation_results is 'The latest run of each suite on each view: a row per rule';
comment on column validation_results.status is 'pass, fail, warn, skipped or error';
comment on column validation_results.detail is 'Examples, or why the rule did not run';
comment on column validation_results.query is 'SQL for the failing rows, if the rule is SQL';
comment on column validation_results.expectation is 'The expectation, as its suite has it';
comment on column validation_results.result is 'What Great Expectations gave, if it ran the rule';
