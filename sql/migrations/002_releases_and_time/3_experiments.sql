alter table fold_settings add column split varchar default 'folds';
comment on column fold_settings.split is 'folds, or forward if each fold is a block of time';

alter table experiments add column settings json;
alter table experiments add column options json;
update experiments set settings = json_object('gis', gis)
where gis is not null;
comment on column experiments.settings is 'The settings of each method that has any';
comment on column experiments.options is 'The other options of the run, by their keywords';
alter table experiments add column versions json;
comment on column experiments.versions is 'Of dq, Python and the libraries, when it ran';

alter table experiment_datasets add column is_synthetic boolean default false;
update experiment_datasets as used
set is_synthetic = true
from datasets
where datasets.dataset = used.dataset and datasets.is_synthetic;
alter table experiment_datasets add column provenance json;
comment on column experiment_datasets.provenance is
'Its file, ingest options, layout and recipes as they were then; NULL in format 1';

alter table experiment_methods add column learned_from varchar[];
alter table experiment_methods add column split varchar;
update experiment_methods set split = 'folds'
where training = 'folds';
comment on column experiment_methods.training is
'other_projects, earlier_releases, previous_release, given or folds; NULL if it needs no labels';
comment on column experiment_methods.learned_from is 'The datasets of its pool, in order';
comment on column experiment_methods.split is 'folds, forward or bootstrap; NULL if not split';

alter table experiment_results add column bugs_at_20 double;
alter table experiment_results add column popt_bugs double;
alter table experiment_results add column held_out_rows bigint;
comment on column experiment_results.held_out_rows is
'Rows of the other datasets that its pool lacks: related, repeated, equal to a test row or later';

create table experiment_predictions (
    experiment integer not null,
    dataset varchar not null,
    method varchar not null,
    repeat integer not null,
    row_id bigint not null,
    score double not null,
    flagged boolean not null
);
comment on table experiment_predictions is 'What each method said of each tested row, by repeat';
