create table experiments (
    experiment integer not null,
    command varchar not null,
    methods varchar[] not null,
    metrics varchar[],
    view_name varchar not null,
    allow_overlap boolean not null,
    repeats integer not null,
    folds integer not null,
    seed bigint not null,
    learner varchar not null,
    gis json,
    estimators json,
    notes varchar[] not null,
    is_finished boolean not null,
    fingerprint varchar not null,
    method_version varchar not null,
    sql_version varchar not null,
    run_at timestamp not null
);
comment on table experiments is 'One row per experiment: its settings and versions';
comment on column experiments.command is 'experiment or leak_cost';
comment on column experiments.metrics is 'The metrics asked for; NULL for all';
comment on column experiments.estimators is 'The user''s own estimators, as they print';
comment on column experiments.notes is 'What was left out or filled in, and why';
comment on column experiments.fingerprint is 'Of the rows, settings and code. A match resumes';
comment on column experiments.method_version is 'A digest of the source of the methods';

create table experiment_datasets (
    experiment integer not null,
    dataset varchar not null,
    project varchar not null,
    data_hash varchar not null,
    recipe_version varchar,
    "rows" bigint not null,
    defective bigint not null
);
comment on table experiment_datasets is 'The datasets of each experiment, as they were then';
comment on column experiment_datasets.recipe_version is 'Of the user''s recipe behind the view';

create table experiment_methods (
    experiment integer not null,
    dataset varchar not null,
    method varchar not null,
    training varchar,
    metrics varchar[] not null
);
comment on table experiment_methods is 'What each method was given for each target';
comment on column experiment_methods.training is
'other_projects, earlier_releases or folds; NULL if it needs no labels';

create table experiment_results (
    experiment integer not null,
    dataset varchar not null,
    method varchar not null,
    repeat integer not null,
    tp bigint not null,
    fp bigint not null,
    tn bigint not null,
    fn bigint not null,
    recall double,
    precision double,
    f1 double,
    gmean double,
    mcc double,
    auc double,
    false_alarm_rate double,
    g_measure double,
    recall_at_20 double,
    popt double,
    initial_false_alarms double,
    pool_rows bigint,
    overlap_rows bigint
);
comment on table experiment_results is
'One row per target, method and repeat. A method that leaves nothing to chance has one repeat';
comment on column experiment_results.pool_rows is 'Rows of other datasets that it could use';
comment on column experiment_results.overlap_rows is 'Rows left out as equal to a target row';
