-- A database of format 1, as dq 0.1.0 wrote it, with a user's own objects: notes, twice, and
-- shop_1_0.owners and large. Dumped from DuckDB's catalogue. Every release must open it: never edit.
create schema shop_1_0;
CREATE TABLE cleansing_summary(dataset VARCHAR NOT NULL, metrics BIGINT NOT NULL, "rows" BIGINT NOT NULL, defective BIGINT, constant_metrics BIGINT NOT NULL, repeated_metrics BIGINT NOT NULL, missing_filled BIGINT NOT NULL, missing_left BIGINT NOT NULL, halstead_violations BIGINT, mccabe_violations BIGINT, call_pair_violations BIGINT, stage4_removed BIGINT NOT NULL, repeated_rows BIGINT NOT NULL, inconsistent_rows BIGINT NOT NULL, clean_metrics BIGINT NOT NULL, clean_rows BIGINT NOT NULL, clean_defective BIGINT, values_removed_percent DOUBLE);
insert into main."cleansing_summary" values
('shop_1_0', '3', '15', '6', '1', '0', '0', '0', null, null, null, '0', '1', '0', '2', '14', '6', '37.77777777777778');
comment on table main."cleansing_summary" is 'One row per dataset: counts at each stage of Gray et al. A skipped rule''s count is NULL';
CREATE TABLE column_roles(dataset VARCHAR NOT NULL, column_number INTEGER NOT NULL, column_name VARCHAR NOT NULL, "role" VARCHAR NOT NULL, metric VARCHAR, reason VARCHAR);
insert into main."column_roles" values
('shop_1_0', '1', 'name', 'identifier', null, 'named like an identifier'),
('shop_1_0', '2', 'loc', 'metric', 'loc', null),
('shop_1_0', '3', 'wmc', 'metric', 'wmc', null),
('shop_1_0', '4', 'flat', 'metric', 'flat', null),
('shop_1_0', '5', 'bug', 'label', null, null);
comment on table main."column_roles" is 'What each column of each raw table is taken for, and why';
CREATE TABLE datasets(dataset VARCHAR NOT NULL, project VARCHAR NOT NULL, "source" VARCHAR NOT NULL, sha256 VARCHAR, "label" VARCHAR, positive VARCHAR, size VARCHAR, identifiers VARCHAR[] NOT NULL, ingested_at TIMESTAMP NOT NULL, checksum VARCHAR, data_hash VARCHAR, "options" VARCHAR, edition VARCHAR, edition_note VARCHAR);
insert into main."datasets" values
('shop_1_0', 'shop', 'shop-1.0.csv', '87f95184b11685af1dbdb262335e34ff2ab13a74d24b6bf846be9349b3ae0055', 'bug', '>= 1', 'loc', '[name]', '2027-01-02 13:00:46.906175', '15-420666799144418248', 'ee51f8e1bd60c3e1', '{}', null, null);
comment on table main."datasets" is 'One row per dataset: its source, project and column roles';
CREATE TABLE dq_definitions(schema_name VARCHAR NOT NULL, part VARCHAR NOT NULL, object_names VARCHAR[] NOT NULL, object_kinds VARCHAR[] NOT NULL, own_sql VARCHAR);
insert into main."dq_definitions" values
('main', 'macros', '[log_choose, constant_metrics, repeated_metrics, metric_gaps, column_names, informative_columns, row_checksum, broken_rules, rows_with_gaps, has_fraction, bits, is_off, find_twins, twins, row_groups, mix_round, mix, shuffles, plain_folds, fold_quotas, leak_free_folds, seen_rows, seen_data, expected_seen_data, shepperd_reasons, experiment_medians, sql_version, recipe_versions, experiment_status, label_text, is_unknown_label, defect_word, yes_or_no, is_defective, is_mdp_defective, is_over, is_positive, flag_number, validations]', '[macro, macro table, macro table, macro table, macro table, macro table, macro table, macro table, macro table, macro, macro, macro, macro table, macro table, macro table, macro, macro, macro table, macro table, macro table, macro table, macro table, macro table, macro table, macro table, view, macro, view, view, macro, macro, macro, macro, macro, macro, macro, macro, macro, view]', null),
('shop_1_0', 'rules', '[gray_rules, nasa_integrity, shepperd, ck_integrity, ml_ready]', '[view, view, view, view, view]', null),
('shop_1_0', 'gray', '[stage1_column, stage1_no_constant_metrics, stage2_column, stage2_no_repeated_metrics, prepared_filled, stage3_gaps_filled, stage4_no_impossible_rows, stage5_no_repeated_rows, clean, removed, removed_metrics, gray_summary]', '[type, view, type, view, view, view, view, view, view, view, view, view]', null),
('shop_1_0', 'keep_defective', '[keep_defective_removed, keep_defective]', '[view, view]', null),
('shop_1_0', 'mine', '[mine_removed]', '[view]', 'create view mine_removed as select row_id, 1 as stage, ''small'' as reason from prepared where loc < 100;');
comment on table main."dq_definitions" is 'The views, types and macros that dq made, by recipe or part';
CREATE TABLE dq_last_write(modified_ns BIGINT NOT NULL);
insert into main."dq_last_write" values
('1798894847737571253');
comment on table main."dq_last_write" is 'The modification time that dq gave this file on closing it';
CREATE TABLE dq_migrations(migration INTEGER NOT NULL, applied_at TIMESTAMP NOT NULL);
insert into main."dq_migrations" values
('1', '2027-01-02 13:00:46.851912');
comment on table main."dq_migrations" is 'Migrations applied to this file. The highest is its format';
CREATE TABLE dq_sql_files(sql_file VARCHAR NOT NULL, sql_version VARCHAR NOT NULL);
insert into main."dq_sql_files" values
('macros/0_log_choose.sql', '362f81f586be'),
('macros/1_columns.sql', 'eb8294dfcb5e'),
('macros/2_rules.sql', '435e95bd3525'),
('macros/2_twins.sql', '7a0d5f6a657a'),
('macros/3_plain_folds.sql', '695f5b03287b'),
('macros/4_fold_quotas.sql', '080e80a9bbc8'),
('macros/5_leak_free_folds.sql', '9ac0ad0018a7'),
('macros/6_seen_data.sql', 'd176f59929c5'),
('macros/7_expected_seen_data.sql', '47e3752b8099'),
('macros/8_shepperd.sql', 'a21f523bcfa3'),
('macros/experiment_medians.sql', '530528d73d53'),
('macros/experiment_status.sql', '473c630e5f15'),
('macros/label_values.sql', '3cd026a46dd0'),
('macros/labels.sql', '6f0e3a6aaf68'),
('macros/validations.sql', '1376d479acd4'),
('recipes/boetticher/boetticher.sql', '937922db88d8'),
('recipes/gray/1_constant_metrics.sql', '708709db8c34'),
('recipes/gray/2_repeated_metrics.sql', '2358e09ad68d'),
('recipes/gray/3_missing_values.sql', '292981f061b5'),
('recipes/gray/4_integrity.sql', '54804475d7a6'),
('recipes/gray/5_repeated_rows.sql', 'd0893d869f12'),
('recipes/gray/6_removed.sql', '846a201a27e7'),
('recipes/gray/7_summary.sql', '2243648f3c41'),
('recipes/keep_defective/keep_defective.sql', '9532937b897d'),
('recipes/shepperd/1_faults.sql', '3c0a1fe21540'),
('recipes/shepperd/2_editions.sql', '195e4d99a556'),
('recipes/shepperd_described/1_faults.sql', '0378111feb97'),
('recipes/shepperd_described/2_editions.sql', '4e553fb599e1'),
('rules/1_gray_rules.sql', '7ddd442a04c8'),
('rules/2_nasa_integrity.sql', '04bed54ffc02'),
('rules/3_shepperd.sql', '5aa730950137'),
('rules/4_ck_integrity.sql', '145a47692d89'),
('rules/5_ml_ready.sql', '948ed42887b1');
comment on table main."dq_sql_files" is 'The version of each SQL file that the views were built from';
CREATE TABLE experiment_datasets(experiment INTEGER NOT NULL, dataset VARCHAR NOT NULL, project VARCHAR NOT NULL, data_hash VARCHAR NOT NULL, recipe_version VARCHAR, "rows" BIGINT NOT NULL, defective BIGINT NOT NULL);
insert into main."experiment_datasets" values
('1', 'shop_1_0', 'shop', 'ee51f8e1bd60c3e1', null, '14', '6');
comment on table main."experiment_datasets" is 'The datasets of each experiment, as they were then';
CREATE TABLE experiment_methods(experiment INTEGER NOT NULL, dataset VARCHAR NOT NULL, "method" VARCHAR NOT NULL, training VARCHAR, metrics VARCHAR[] NOT NULL);
insert into main."experiment_methods" values
('1', 'shop_1_0', 'cla', null, '[loc, wmc]'),
('1', 'shop_1_0', 'manual_down', null, '[loc]'),
('1', 'shop_1_0', 'flag_all', null, '[loc, wmc]');
comment on table main."experiment_methods" is 'What each method was given for each target';
CREATE TABLE experiment_results(experiment INTEGER NOT NULL, dataset VARCHAR NOT NULL, "method" VARCHAR NOT NULL, repeat INTEGER NOT NULL, tp BIGINT NOT NULL, fp BIGINT NOT NULL, tn BIGINT NOT NULL, fn BIGINT NOT NULL, recall DOUBLE, "precision" DOUBLE, f1 DOUBLE, gmean DOUBLE, mcc DOUBLE, auc DOUBLE, false_alarm_rate DOUBLE, g_measure DOUBLE, recall_at_20 DOUBLE, popt DOUBLE, initial_false_alarms DOUBLE, pool_rows BIGINT, overlap_rows BIGINT);
insert into main."experiment_results" values
('1', 'shop_1_0', 'manual_down', '1', '6', '1', '7', '0', '1.0', '0.8571428571428571', '0.9230769230769231', '0.9258200997725514', '0.8660254037844387', '1.0', '0.125', '0.9333333333333333', '0.16666666666666666', '0.827768436223877', '0.0', null, null),
('1', 'shop_1_0', 'cla', '1', '2', '0', '8', '4', '0.3333333333333333', '1.0', '0.5', '0.5773502691896258', '0.47140452079103173', '0.875', '0.0', '0.5', '0.16666666666666666', '0.7277203939466731', '0.0', null, null),
('1', 'shop_1_0', 'flag_all', '1', '6', '8', '0', '0', '1.0', '0.42857142857142855', '0.6', '0.6546536707079772', '0.0', '0.5', '1.0', '0.0', '0.13095238095238093', '0.5', '1.1428571428571428', null, null);
comment on table main."experiment_results" is 'One row per target, method and repeat. A method that leaves nothing to chance has one repeat';
CREATE TABLE experiments(experiment INTEGER NOT NULL, command VARCHAR NOT NULL, methods VARCHAR[] NOT NULL, metrics VARCHAR[], view_name VARCHAR NOT NULL, allow_overlap BOOLEAN NOT NULL, repeats INTEGER NOT NULL, folds INTEGER NOT NULL, seed BIGINT NOT NULL, learner VARCHAR NOT NULL, gis JSON, estimators JSON, notes VARCHAR[] NOT NULL, is_finished BOOLEAN NOT NULL, fingerprint VARCHAR NOT NULL, method_version VARCHAR NOT NULL, sql_version VARCHAR NOT NULL, run_at TIMESTAMP NOT NULL);
insert into main."experiments" values
('1', 'experiment', '[cla, manual_down, flag_all]', null, 'clean', 'false', '10', '10', '0', 'naive_bayes', null, null, '[]', 'true', '7b505a8716d4fae1bad353f0', '16bfdeb3d6a7', '8f7ece0965b1', '2027-01-02 13:00:47.730811');
comment on table main."experiments" is 'One row per experiment: its settings and versions';
CREATE TABLE fold_settings(dataset VARCHAR NOT NULL, view_name VARCHAR NOT NULL, folds INTEGER NOT NULL, repeats INTEGER NOT NULL, seed BIGINT NOT NULL);
insert into main."fold_settings" values
('shop_1_0', 'prepared', '3', '1', '0');
comment on table main."fold_settings" is 'How the folds table of each dataset was made';
CREATE TABLE notes(dataset VARCHAR, note VARCHAR);
insert into main."notes" values
('shop_1_0', 'checked twice');
CREATE TABLE validation_results(dataset VARCHAR NOT NULL, suite VARCHAR NOT NULL, view_name VARCHAR NOT NULL, rule_number INTEGER NOT NULL, "rule" VARCHAR NOT NULL, status VARCHAR NOT NULL, severity VARCHAR NOT NULL, violations BIGINT, checked_rows BIGINT, example_row_ids BIGINT[], detail VARCHAR, description VARCHAR, query VARCHAR, expectation JSON NOT NULL, result JSON, data_hash VARCHAR NOT NULL, sql_version VARCHAR NOT NULL, validated_at TIMESTAMP NOT NULL);
insert into main."validation_results" values
('shop_1_0', 'ml_ready', 'prepared', '1', 'constant_metrics', 'fail', 'critical', '1', '3', null, 'metric flat', 'No metric has the same value in every row', 'select * from "shop_1_0"."ml_ready" where is_constant_metric', '{"type": "unexpected_rows_expectation", "description": "No metric has the same value in every row", "severity": "critical", "kwargs": {"unexpected_rows_query": "select * from {batch} where is_constant_metric"}, "meta": {"rule": "constant_metrics", "version": 1}}', null, 'ee51f8e1bd60c3e1', '3e72807457d5', '2027-01-02 13:00:47.183958'),
('shop_1_0', 'ml_ready', 'prepared', '2', 'repeated_metrics', 'pass', 'critical', '0', '3', null, null, 'No metric equals another in every row', 'select * from "shop_1_0"."ml_ready" where is_repeated_metric', '{"type": "unexpected_rows_expectation", "description": "No metric equals another in every row", "severity": "critical", "kwargs": {"unexpected_rows_query": "select * from {batch} where is_repeated_metric"}, "meta": {"rule": "repeated_metrics", "version": 1}}', null, 'ee51f8e1bd60c3e1', '3e72807457d5', '2027-01-02 13:00:47.183958'),
('shop_1_0', 'ml_ready', 'prepared', '3', 'gaps', 'pass', 'critical', '0', '15', null, null, 'No row lacks a metric', 'select * from "shop_1_0"."ml_ready" where has_gap', '{"type": "unexpected_rows_expectation", "description": "No row lacks a metric", "severity": "critical", "kwargs": {"unexpected_rows_query": "select * from {batch} where has_gap"}, "meta": {"rule": "gaps", "version": 1}}', null, 'ee51f8e1bd60c3e1', '3e72807457d5', '2027-01-02 13:00:47.183958'),
('shop_1_0', 'ml_ready', 'prepared', '4', 'unlabelled_rows', 'pass', 'critical', '0', '15', null, null, 'Every row has a label', 'select * from "shop_1_0"."ml_ready" where is_unlabelled_row', '{"type": "unexpected_rows_expectation", "description": "Every row has a label", "severity": "critical", "kwargs": {"unexpected_rows_query": "select * from {batch} where is_unlabelled_row"}, "meta": {"rule": "unlabelled_rows", "version": 1}}', null, 'ee51f8e1bd60c3e1', '3e72807457d5', '2027-01-02 13:00:47.183958'),
('shop_1_0', 'ml_ready', 'prepared', '5', 'repeated_rows', 'fail', 'critical', '1', '15', '[15]', 'row 15', 'No row repeats the metrics and label of an earlier row', 'select * from "shop_1_0"."ml_ready" where is_repeated_row', '{"type": "unexpected_rows_expectation", "description": "No row repeats the metrics and label of an earlier row", "severity": "critical", "kwargs": {"unexpected_rows_query": "select * from {batch} where is_repeated_row"}, "meta": {"rule": "repeated_rows", "version": 1}}', null, 'ee51f8e1bd60c3e1', '3e72807457d5', '2027-01-02 13:00:47.183958'),
('shop_1_0', 'ml_ready', 'prepared', '6', 'inconsistent_rows', 'pass', 'critical', '0', '15', null, null, 'No metrics occur with both labels', 'select * from "shop_1_0"."ml_ready" where is_inconsistent_row', '{"type": "unexpected_rows_expectation", "description": "No metrics occur with both labels", "severity": "critical", "kwargs": {"unexpected_rows_query": "select * from {batch} where is_inconsistent_row"}, "meta": {"rule": "inconsistent_rows", "version": 1}}', null, 'ee51f8e1bd60c3e1', '3e72807457d5', '2027-01-02 13:00:47.183958'),
('shop_1_0', 'ml_ready', 'prepared', '7', 'rare_class', 'fail', 'critical', '2', '2', null, 'class clean, class_rows 9; class defective, class_rows 6', 'Each class has at least 10 rows, one for each fold of a 10-fold cross-validation', 'select * from "shop_1_0"."ml_ready" where is_rare_class', '{"type": "unexpected_rows_expectation", "description": "Each class has at least 10 rows, one for each fold of a 10-fold cross-validation", "severity": "critical", "kwargs": {"unexpected_rows_query": "select * from {batch} where is_rare_class"}, "meta": {"rule": "rare_class", "version": 1}}', null, 'ee51f8e1bd60c3e1', '3e72807457d5', '2027-01-02 13:00:47.183958');
comment on table main."validation_results" is 'The latest run of each suite on each view: a row per rule';
CREATE TABLE shop_1_0.folds(row_id BIGINT, repeat INTEGER, fold INTEGER);
insert into shop_1_0."folds" values
('1', '1', '1'),
('2', '1', '2'),
('3', '1', '1'),
('4', '1', '3'),
('5', '1', '3'),
('6', '1', '1'),
('7', '1', '3'),
('8', '1', '2'),
('9', '1', '3'),
('10', '1', '2'),
('11', '1', '2'),
('12', '1', '2'),
('13', '1', '1'),
('14', '1', '3'),
('15', '1', '1');
comment on table shop_1_0."folds" is 'The leak-free fold of each row, as last assigned';
CREATE TABLE shop_1_0.owners(row_id INTEGER, "owner" VARCHAR);
insert into shop_1_0."owners" values
('1', 'team a');
CREATE TABLE shop_1_0.raw(row_id BIGINT, "name" VARCHAR, loc BIGINT, wmc BIGINT, flat BIGINT, bug BIGINT);
insert into shop_1_0."raw" values
('1', 'C0', '5', '1', '1', '0'),
('2', 'C1', '338', '2', '1', '0'),
('3', 'C2', '671', '5', '1', '1'),
('4', 'C3', '95', '3', '1', '0'),
('5', 'C4', '428', '3', '1', '0'),
('6', 'C5', '761', '5', '1', '1'),
('7', 'C6', '185', '2', '1', '0'),
('8', 'C7', '518', '1', '1', '1'),
('9', 'C8', '851', '2', '1', '1'),
('10', 'C9', '275', '5', '1', '0'),
('11', 'C10', '608', '3', '1', '1'),
('12', 'C11', '32', '3', '1', '0'),
('13', 'C12', '365', '5', '1', '0'),
('14', 'C13', '698', '2', '1', '1'),
('15', 'C14', '5', '1', '1', '0');
comment on table shop_1_0."raw" is 'Every column of the source, after row_id, which counts its rows from 1';
use main;
create macro log_choose("n", "k") as ((lgamma((n + 1)) - lgamma((k + 1))) - lgamma(((n - k) + 1)));
create macro constant_metrics("source") as table WITH profile AS (SELECT (COALESCE((min(COLUMNS(*)) = max(COLUMNS(*))), true) AND (count(COLUMNS(*)) IN (0, count_star()))) FROM query_table("source")) SELECT metric FROM profile UNPIVOT (is_constant FOR metric IN (COLUMNS(*))) WHERE (is_constant AND (NOT (metric IN ('row_id', 'defective'))));
create macro repeated_metrics("source") as table WITH profile AS (SELECT bit_xor(hash(hash(row_id, CAST(COLUMNS(*) AS DOUBLE)))) FROM query_table("source")), fingerprints AS (SELECT *, row_number() OVER () AS column_number FROM profile UNPIVOT (fingerprint FOR metric IN (COLUMNS(*))) WHERE (NOT (metric IN ('row_id', 'defective')))) SELECT metric, first_value(metric) OVER (PARTITION BY fingerprint ORDER BY (metric != 'loc_total'), column_number) AS same_as FROM fingerprints QUALIFY (metric != same_as);
create macro metric_gaps("source") as table WITH profile AS (SELECT (count_star() - count(COLUMNS(*))) FROM query_table("source")) SELECT metric, gaps FROM profile UNPIVOT (gaps FOR metric IN (COLUMNS(*))) WHERE (NOT (metric IN ('row_id', 'defective')));
create macro column_names("source") as table SELECT column_name FROM (SELECT count(COLUMNS(*)) FROM query_table("source") WHERE false) AS counts UNPIVOT (zero FOR column_name IN (COLUMNS(*)));
create macro informative_columns("source") as table SELECT column_name FROM main.column_names("source") WHERE (NOT (column_name = ANY((SELECT metric FROM main.constant_metrics("source")) UNION (SELECT metric FROM main.repeated_metrics("source")))));
create macro row_checksum("source") as table SELECT ((count_star() || '-') || COALESCE(bit_xor(hash(hash(UNPACK(COLUMNS(*))))), 0)) AS checksum FROM query_table("source");
create macro broken_rules("rule_view") as table WITH flags AS (SELECT row_id, ((typeof(COLUMNS('^breaks_')) = 'BOOLEAN') AND CAST(COLUMNS('^breaks_') AS BOOLEAN)) FROM query_table(rule_view)), failing AS (SELECT * FROM flags WHERE greatest(UNPACK(COLUMNS('^breaks_')))) SELECT row_id, flag[8:] AS "rule", ('breaks ' || "rule") AS reason FROM failing UNPIVOT (is_broken FOR flag IN (COLUMNS('^breaks_'))) WHERE is_broken;
create macro rows_with_gaps("source") as table (SELECT row_id FROM query_table("source")) EXCEPT ALL (SELECT row_id FROM query_table("source") WHERE (COLUMNS(* EXCLUDE (defective)) IS NOT NULL));
create macro has_fraction("counts") as list_bool_or(list_transform(counts, (lambda n: ((n % 1) != 0))));
create macro bits("n") as CASE  WHEN ((n > 0)) THEN (log2(n)) WHEN ((n <= 0)) THEN (CAST('nan' AS DOUBLE)) ELSE NULL END;
create macro is_off("recorded", "expected") as CASE  WHEN ((recorded IS NOT NULL)) THEN ((isfinite(expected) AND (abs(((floor(((expected * 100) + 0.5)) / 100) - recorded)) > (recorded / 100)))) ELSE NULL END;
create macro find_twins("source") as table WITH fingerprints AS (SELECT row_id, defective, hash(1, UNPACK(COLUMNS(* EXCLUDE (row_id, defective)))) AS high, hash(2, UNPACK(COLUMNS(* EXCLUDE (row_id, defective)))) AS low FROM (SELECT *, true AS "no metric" FROM query_table("source")) AS padded), equal_metrics AS (SELECT high, low, min(row_id) AS first_row_id, count_star() AS copies, COALESCE((min(defective) < max(defective)), false) AS is_inconsistent FROM fingerprints GROUP BY high, low HAVING (copies > 1)) SELECT row_id, defective, first_row_id, copies, (row_id > min(row_id) OVER (PARTITION BY first_row_id, defective)) AS is_repeat, is_inconsistent, CASE  WHEN (is_repeat) THEN ('repeated') WHEN (is_inconsistent) THEN ('inconsistent') ELSE NULL END AS reason FROM (fingerprints INNER JOIN equal_metrics USING (high, low));
create macro twins("source") as table WITH modules AS (SELECT * FROM query_table("source")) SELECT * FROM main.find_twins('modules');
create macro row_groups("source") as table WITH modules AS (SELECT * FROM query_table("source")) SELECT row_id, modules.defective, COALESCE(twins.first_row_id, row_id) AS group_id FROM (modules LEFT JOIN main.find_twins('modules') AS twins USING (row_id));
create macro mix_round("x") as ((xor(x, (x >> 16)) * 73244475) & 4294967295);
create macro mix("x") as main.mix_round(main.mix_round((CAST(x AS BIGINT) & 4294967295)));
create macro shuffles("repeats", "seed", "done") as table SELECT CAST("range" AS INTEGER) AS repeat, main.mix((main.mix(seed) + "range")) AS salt FROM "range"((done + 1), ((done + repeats) + 1));
create macro plain_folds("source", "folds", "repeats", "seed", "done") as table WITH modules AS (SELECT *, main.mix(row_id) AS mixed_id FROM main.row_groups("source")) SELECT row_id, defective, group_id, repeat, (((row_number() OVER (PARTITION BY repeat ORDER BY defective, CAST(main.mix(xor(mixed_id, salt)) AS UINTEGER)) - 1) % folds) + 1) AS fold FROM (modules CROSS JOIN main.shuffles(repeats, seed, done := done));
create macro fold_quotas("shapes", "folds") as table WITH RECURSIVE placed AS ((SELECT CAST(0 AS BIGINT) AS step, "range" AS fold, CAST(0 AS BIGINT) AS quota, CAST(0 AS BIGINT) AS defective_load, CAST(0 AS BIGINT) AS other_load FROM "range"(1, (folds + 1))) UNION ALL (WITH loads AS (SELECT shape.*, placed.* EXCLUDE (step, quota), CASE  WHEN (levels_defective) THEN (defective_load) ELSE other_load END AS class_load, CASE  WHEN (levels_defective) THEN (defective_rows) ELSE other_rows END AS weight, (class_load // weight) AS height FROM (placed INNER JOIN query_table(shapes) AS shape ON ((shape.step = (placed.step + 1))))), levels AS (SELECT *, (("groups" + sum(height) OVER (ORDER BY height ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) // count() OVER (ORDER BY height ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)) AS level_if_last FROM loads), filled AS (SELECT *, greatest((min(level_if_last) OVER () - height), 0) AS even_share FROM levels), shares AS (SELECT *, (row_number() OVER (ORDER BY (class_load + (even_share * weight)), (defective_load + other_load), fold) <= ("groups" - sum(even_share) OVER ())) AS takes_one_more, CAST((even_share + CAST(takes_one_more AS INTEGER)) AS BIGINT) AS quota FROM filled) SELECT step, fold, quota, (defective_load + (quota * defective_rows)), (other_load + (quota * other_rows)) FROM shares)) SELECT step, fold, quota FROM placed WHERE (quota > 0);
create macro leak_free_folds("source", "folds", "repeats", "seed") as table WITH members AS (SELECT * FROM main.row_groups("source")), equal_rows AS (SELECT group_id, count_star() FILTER (WHERE defective) AS defective_rows, (count_star() - defective_rows) AS other_rows FROM members GROUP BY group_id), shapes AS (SELECT defective_rows, other_rows, count_star() AS "groups", row_number() OVER (ORDER BY (defective_rows + other_rows) DESC, defective_rows DESC) AS step, ((defective_rows > 0) AND ((defective_rows * sum((other_rows * count_star())) OVER ()) >= (other_rows * sum((defective_rows * count_star())) OVER ()))) AS levels_defective FROM equal_rows GROUP BY defective_rows, other_rows), places AS (SELECT fold, row_number() OVER (ORDER BY step, fold) AS place FROM (SELECT step, fold, unnest("range"(quota)) FROM main.fold_quotas('shapes', folds)) AS one_for_each_group), shuffled AS (SELECT group_id, repeat, row_number() OVER (PARTITION BY repeat ORDER BY step, main.mix(xor(main.mix(group_id), salt))) AS place FROM ((equal_rows INNER JOIN shapes USING (defective_rows, other_rows)) CROSS JOIN main.shuffles(repeats, seed))) SELECT row_id, repeat, CAST(fold AS INTEGER) AS fold FROM ((members INNER JOIN shuffled USING (group_id)) INNER JOIN places USING (place));
create macro seen_rows("assigned") as table WITH spreads AS (SELECT repeat, group_id, count_star() AS members, min(fold) AS low, max(fold) AS high FROM query_table(assigned) GROUP BY repeat, group_id, defective), judged AS (SELECT members, (low < high) AS is_seen, (min(low) OVER (PARTITION BY repeat, group_id) < max(high) OVER (PARTITION BY repeat, group_id)) AS is_seen_in_metrics FROM spreads) SELECT COALESCE(sum(members) FILTER (WHERE is_seen), 0) AS seen, COALESCE(sum(members) FILTER (WHERE is_seen_in_metrics), 0) AS seen_in_metrics FROM judged;
create macro seen_data("source", "folds", "repeats", "seed", "done") as table WITH assigned AS (SELECT * FROM main.plain_folds("source", folds, repeats, seed, done := done) WHERE (group_id = ANY(SELECT group_id FROM main.row_groups("source") WHERE (row_id > group_id)))), totals AS (SELECT "nullif"(count_star(), 0) AS all_rows FROM query_table("source")) SELECT ((100 * seen) / (repeats * all_rows)) AS seen_percent, ((100 * seen_in_metrics) / (repeats * all_rows)) AS seen_metrics_percent FROM main.seen_rows('assigned') , totals;
create macro expected_seen_data("source", "folds") as table WITH equal_rows AS (SELECT defective, (count_star() - 1) AS t FROM main.row_groups("source") GROUP BY group_id, defective), classes AS (SELECT defective, sum((t + 1)) AS n FROM equal_rows GROUP BY defective), fold_sizes AS ((SELECT defective, n, (n // folds) AS m, (folds - (n % folds)) AS such_folds FROM classes) UNION ALL (SELECT defective, n, ((n // folds) + 1) AS m, (n % folds) AS such_folds FROM classes)), chances AS (SELECT (t + 1) AS members, ((such_folds * m) / n) AS in_such_a_fold, CASE  WHEN ((t < m)) THEN (exp((main.log_choose((m - 1), t) - main.log_choose((n - 1), t)))) ELSE 0 END AS unseen FROM (equal_rows INNER JOIN fold_sizes ON ((equal_rows.defective IS NOT DISTINCT FROM fold_sizes.defective))) WHERE (t > 0)), expectation AS (SELECT sum(((members * in_such_a_fold) * (1 - unseen)) ORDER BY members, in_such_a_fold, unseen) AS seen FROM chances), totals AS (SELECT sum((t + 1)) AS all_rows, sum(t) AS repeated_rows FROM equal_rows) SELECT ((100 * repeated_rows) / all_rows) AS repeated_percent, ((100 * COALESCE(seen, 0)) / all_rows) AS expected_percent FROM totals , expectation;
create macro shepperd_reasons("rule_view", "source") as table (SELECT row_id, CASE  WHEN (("rule" IN ('has_code', 'not_negative', 'whole_counts'))) THEN (1) ELSE 2 END AS stage, "rule", reason FROM main.broken_rules(rule_view) WHERE (NOT ("rule" IN ('lines_add_up', 'total_adds_up')))) UNION ALL ((SELECT row_id, 3 AS stage, 'no_gap' AS "rule", 'missing value' AS reason FROM main.rows_with_gaps("source")) UNION ALL (SELECT row_id, 3 AS stage, 'no_gap' AS "rule", 'missing label' AS reason FROM query_table("source") QUALIFY ((defective IS NULL) AND (count(defective) OVER () > 0))));
CREATE VIEW experiment_medians AS SELECT experiment, dataset, "method", median(COLUMNS(* EXCLUDE (experiment, dataset, "method", repeat, pool_rows, overlap_rows))), count_star() AS repeats, max(pool_rows) AS pool_rows, max(overlap_rows) AS overlap_rows FROM main.experiment_results GROUP BY experiment, dataset, "method";
create macro sql_version() as (SELECT "left"(sha256(string_agg(sql_version, '' ORDER BY sql_file)), 12) FROM main.dq_sql_files);
CREATE VIEW recipe_versions AS SELECT schema_name AS dataset, unnest(object_names) AS view_name, md5(own_sql) AS recipe_version FROM main.dq_definitions WHERE (own_sql IS NOT NULL);
CREATE VIEW experiment_status AS WITH changes AS (SELECT used.experiment, used.dataset, CASE  WHEN ((experiments.sql_version != main.sql_version())) THEN ('the SQL changed') WHEN ((datasets.dataset IS NULL)) THEN ((used.dataset || ' was removed')) WHEN (((datasets.data_hash != used.data_hash) OR (datasets.project != used.project) OR (COALESCE(recipe_versions.recipe_version, '') != COALESCE(used.recipe_version, '')) OR (datasets.checksum IS NULL))) THEN ((used.dataset || ' changed')) ELSE NULL END AS change FROM (((main.experiment_datasets AS used INNER JOIN main.experiments ON ((used.experiment = experiments.experiment))) LEFT JOIN main.datasets ON ((used.dataset = datasets.dataset))) LEFT JOIN main.recipe_versions ON (((used.dataset = recipe_versions.dataset) AND (lower(experiments.view_name) = recipe_versions.view_name))))), with_pools AS (SELECT *, min(change) OVER (PARTITION BY experiment) AS any_change FROM changes) SELECT experiment, dataset, "method", COALESCE(change, CASE  WHEN ((training != 'folds')) THEN (any_change) ELSE NULL END) AS reason, (reason IS NULL) AS is_current FROM (main.experiment_methods INNER JOIN with_pools USING (experiment, dataset));
create macro label_text("label") as regexp_replace(lower("trim"(CAST("label" AS VARCHAR))), '^b?[''"](.*)[''"]$', '\1');
create macro is_unknown_label("label") as (("label" IS NULL) OR regexp_full_match(label_text("label"), '\??|n/?a|nan|null|missing|unknown|unlabell?ed'));
create macro defect_word("word") as CASE  WHEN (regexp_full_match(word, 'bug(gy)?|defect(ive)?|faulty?|(bug|defect|fault).?prone|fp')) THEN (true) WHEN (regexp_full_match(word, 'clean|nfp|no[nt]?.?(bug|defect|fault).*|(bug|defect|fault).?free')) THEN (false) ELSE NULL END;
create macro yes_or_no("word") as CASE  WHEN (regexp_full_match(word, 'true|t|yes|y|positive|pos')) THEN (true) WHEN (regexp_full_match(word, 'false|f|no|n|negative|neg')) THEN (false) ELSE NULL END;
create macro is_defective("label" VARCHAR) as COALESCE(yes_or_no(label_text("label")), defect_word(label_text("label")), ("nullif"(TRY_CAST(label_text("label") AS DOUBLE), 'nan') >= 1)), ("label") as (CAST("label" AS DOUBLE) >= 1);
create macro is_mdp_defective("error_count") as ((error_count IS NOT NULL) AND is_defective(error_count));
create macro is_over("label", "positive") as CASE  WHEN ((positive ~~ '>=%')) THEN ((TRY_CAST("label" AS DOUBLE) >= TRY_CAST(positive[3:] AS DOUBLE))) ELSE (TRY_CAST("label" AS DOUBLE) > TRY_CAST(positive[2:] AS DOUBLE)) END;
create macro is_positive("label", "positive") as CASE  WHEN (((typeof("label") = 'VARCHAR') AND is_unknown_label("label"))) THEN (NULL) WHEN ((positive ~~ '>%')) THEN (is_over("label", positive)) WHEN ((typeof("label") IN ('BIGINT', 'DOUBLE'))) THEN (list_contains(TRY_CAST(split(positive, ',') AS DOUBLE[]), TRY_CAST("label" AS DOUBLE))) ELSE list_contains(list_apply(split(positive, ','), (lambda word: label_text(word))), label_text("label")) END;
create macro flag_number("flag") as CAST(is_defective(flag) AS BIGINT);
CREATE VIEW validations AS SELECT results.*, (results.data_hash = concat_ws('+', datasets.data_hash, recipes.recipe_version)) AS is_current FROM ((validation_results AS results LEFT JOIN datasets ON ((results.dataset = datasets.dataset))) LEFT JOIN recipe_versions AS recipes ON (((results.dataset = recipes.dataset) AND (lower(results.view_name) = recipes.view_name))));
use shop_1_0;
CREATE VIEW shop_1_0."prepared" AS SELECT row_id, raw.loc AS loc, raw.wmc AS wmc, raw.flat AS flat, main.is_defective(raw.bug) AS defective FROM raw;
CREATE VIEW shop_1_0.gray_rules AS WITH modules AS ((SELECT * FROM "prepared") UNION ALL BY NAME (SELECT NULL AS halstead_length, NULL AS num_operators, NULL AS num_operands, NULL AS cyclomatic_complexity, NULL AS call_pairs WHERE false)) SELECT *, (halstead_length != (num_operators + num_operands)) AS breaks_halstead_length, (cyclomatic_complexity > (num_operators + 1)) AS breaks_mccabe_bound, (call_pairs > num_operators) AS breaks_call_pair_bound FROM modules;
CREATE VIEW shop_1_0.nasa_integrity AS WITH rules AS (SELECT * FROM gray_rules), measured AS (SELECT bool_or((halstead_length != 0)) AS has_length, bool_or((num_operators != 0)) AS has_operators, bool_or((num_operands != 0)) AS has_operands, bool_or((cyclomatic_complexity != 0)) AS has_complexity, bool_or((call_pairs != 0)) AS has_calls FROM rules) SELECT rules.* REPLACE (CASE  WHEN ((measured.has_length AND measured.has_operators AND measured.has_operands)) THEN (breaks_halstead_length) ELSE NULL END AS breaks_halstead_length, CASE  WHEN ((measured.has_complexity AND measured.has_operators)) THEN (breaks_mccabe_bound) ELSE NULL END AS breaks_mccabe_bound, CASE  WHEN ((measured.has_calls AND measured.has_operators)) THEN (breaks_call_pair_bound) ELSE NULL END AS breaks_call_pair_bound) FROM (rules CROSS JOIN measured);
CREATE VIEW shop_1_0.shepperd AS WITH modules AS ((SELECT * FROM gray_rules) UNION ALL BY NAME (SELECT NULL AS number_of_lines, NULL AS loc_total, NULL AS loc_blank, NULL AS loc_comments, NULL AS loc_code_and_comment, NULL AS loc_executable, NULL AS num_unique_operators, NULL AS num_unique_operands, NULL AS halstead_volume, NULL AS halstead_level, NULL AS halstead_difficulty, NULL AS halstead_content, NULL AS halstead_effort, NULL AS halstead_prog_time, NULL AS branch_count, NULL AS decision_count WHERE false)) SELECT *, (loc_total = 0) AS breaks_has_code, (least(UNPACK(COLUMNS(list_filter(*, (lambda "name": (NOT regexp_full_match("name", 'defective|breaks_.*'))))))) < 0) AS breaks_not_negative, main.has_fraction(list_value(UNPACK(COLUMNS('^(loc_.*|num_.*|.*_count|number_of_lines|call_pairs|halstead_length|(cyclomatic|design|essential|global_data)_complexity)$')))) AS breaks_whole_counts, (number_of_lines < loc_total) AS breaks_lines_cover_total, (number_of_lines < loc_blank) AS breaks_lines_cover_blank, (number_of_lines < loc_code_and_comment) AS breaks_lines_cover_mixed, (number_of_lines < loc_comments) AS breaks_lines_cover_comments, (number_of_lines < loc_executable) AS breaks_lines_cover_executable, (loc_total < loc_executable) AS breaks_total_covers_executable, (loc_total < loc_code_and_comment) AS breaks_total_covers_mixed, (num_operands < num_unique_operands) AS breaks_unique_operands, (num_operators < num_unique_operators) AS breaks_unique_operators, main.is_off(halstead_volume, ((num_operators + num_operands) * main.bits((num_unique_operators + num_unique_operands)))) AS breaks_halstead_volume, main.is_off(halstead_level, ((2 / num_unique_operators) * (num_unique_operands / num_operands))) AS breaks_halstead_level, main.is_off(halstead_difficulty, ((num_unique_operators / 2) * (num_operands / num_unique_operands))) AS breaks_halstead_difficulty, main.is_off(halstead_content, (halstead_volume / halstead_difficulty)) AS breaks_halstead_content, main.is_off(halstead_effort, (halstead_volume * halstead_difficulty)) AS breaks_halstead_effort, main.is_off(halstead_prog_time, (halstead_effort / 18)) AS breaks_halstead_time, (number_of_lines < greatest(branch_count, call_pairs, decision_count)) AS breaks_lines_cover_counts, (NOT (((((number_of_lines - loc_blank) - loc_comments) - loc_code_and_comment) - loc_executable) IN (0, 1))) AS breaks_lines_add_up, (loc_total != (loc_code_and_comment + loc_executable)) AS breaks_total_adds_up FROM modules;
CREATE VIEW shop_1_0.ck_integrity AS WITH classes AS ((SELECT * FROM "prepared") UNION ALL BY NAME (SELECT NULL AS wmc, NULL AS dit, NULL AS noc, NULL AS cbo, NULL AS rfc, NULL AS lcom, NULL AS ca, NULL AS ce, NULL AS npm, NULL AS lcom3, NULL AS loc, NULL AS dam, NULL AS moa, NULL AS mfa, NULL AS cam, NULL AS ic, NULL AS cbm, NULL AS amc, NULL AS max_cc, NULL AS avg_cc WHERE false)) SELECT *, (least(wmc, dit, noc, cbo, rfc, lcom, ca, ce, npm, lcom3, loc, dam, moa, mfa, cam, ic, cbm, amc, max_cc, avg_cc) < 0) AS breaks_not_negative, main.has_fraction(list_value(wmc, dit, noc, cbo, rfc, ca, ce, npm, loc, moa, ic, cbm, max_cc)) AS breaks_whole_counts, (greatest(dam, mfa, cam) > 1) AS breaks_ratio_range, (lcom3 > 2) AS breaks_lcom3_range, (npm > wmc) AS breaks_public_methods, (avg_cc > max_cc) AS breaks_mean_complexity, (ic > dit) AS breaks_coupled_ancestors, (ic > cbm) AS breaks_coupled_methods, (cbo < greatest(ca, ce)) AS breaks_coupling_floor, (cbo > (ca + ce)) AS breaks_coupling_ceiling, (rfc < wmc) AS breaks_response_set, (lcom > ((wmc * (wmc - 1)) / 2)) AS breaks_method_pairs, (loc = 0) AS breaks_has_code, (dit = 0) AS breaks_has_ancestor FROM classes;
CREATE VIEW shop_1_0.ml_ready AS WITH modules AS (SELECT row_id, (row_id = ANY(SELECT row_id FROM main.rows_with_gaps('prepared'))) AS has_gap, ("prepared".defective IS NULL) AS is_unlabelled_row, (CAST(twins.is_repeat AS BOOLEAN) IS NOT DISTINCT FROM true) AS is_repeated_row, CASE  WHEN (("prepared".defective IS NOT NULL)) THEN ((CAST(twins.is_inconsistent AS BOOLEAN) IS NOT DISTINCT FROM true)) ELSE NULL END AS is_inconsistent_row FROM ("prepared" LEFT JOIN main.twins('prepared') AS twins USING (row_id))), metrics AS (SELECT metric, (constants.metric IS NOT NULL) AS is_constant_metric, CASE  WHEN ((NOT is_constant_metric)) THEN (repeats.same_as) ELSE NULL END AS same_as, ((repeats.metric IS NOT NULL) AND (NOT is_constant_metric)) AS is_repeated_metric FROM ((main.metric_gaps('prepared') LEFT JOIN main.constant_metrics('prepared') AS constants USING (metric)) LEFT JOIN main.repeated_metrics('prepared') AS repeats USING (metric))), row_labels AS (SELECT row_id, defective FROM "prepared"), classes AS (SELECT labels."class", count(row_id) AS class_rows, CASE  WHEN ((sum(count(row_id)) OVER () > 0)) THEN ((class_rows < 10)) ELSE NULL END AS is_rare_class FROM ((SELECT * FROM (VALUES ('defective', true), ('clean', false)) AS valueslist) AS labels("class", defective) LEFT JOIN row_labels USING (defective)) GROUP BY labels."class") (SELECT * FROM modules) UNION ALL BY NAME ((SELECT * FROM metrics) UNION ALL BY NAME (SELECT * FROM classes));
create type stage1_column as enum ('row_id', 'loc', 'wmc', 'defective');
CREATE VIEW shop_1_0.stage1_no_constant_metrics AS SELECT COLUMNS(enum_range(CAST(NULL AS stage1_column))) FROM "prepared";
create type stage2_column as enum ('row_id', 'loc', 'wmc', 'defective');
CREATE VIEW shop_1_0.stage2_no_repeated_metrics AS SELECT COLUMNS(enum_range(CAST(NULL AS stage2_column))) FROM stage1_no_constant_metrics;
CREATE VIEW shop_1_0.prepared_filled AS WITH modules AS ((SELECT * FROM "prepared") UNION ALL BY NAME (SELECT NULL AS decision_density, NULL AS decision_count WHERE false)) SELECT * REPLACE (COALESCE(decision_density, CASE  WHEN ((decision_count = 0)) THEN (0) ELSE NULL END) AS decision_density) FROM modules;
CREATE VIEW shop_1_0.stage3_gaps_filled AS SELECT COLUMNS(enum_range(CAST(NULL AS stage2_column))) FROM prepared_filled;
CREATE VIEW shop_1_0.stage4_no_impossible_rows AS SELECT * FROM stage3_gaps_filled WHERE (NOT (row_id = ANY(SELECT row_id FROM nasa_integrity WHERE (breaks_halstead_length OR breaks_mccabe_bound OR breaks_call_pair_bound))));
CREATE VIEW shop_1_0.stage5_no_repeated_rows AS SELECT * FROM stage4_no_impossible_rows WHERE (NOT (row_id = ANY(SELECT row_id FROM main.find_twins('stage4_no_impossible_rows') WHERE (is_repeat OR is_inconsistent))));
CREATE VIEW shop_1_0.clean AS SELECT * FROM stage5_no_repeated_rows;
CREATE VIEW shop_1_0.removed AS (SELECT row_id, 4 AS stage, string_agg(reason, ', ' ORDER BY reason) AS reason, NULL AS same_metrics_as FROM main.broken_rules('nasa_integrity') GROUP BY row_id) UNION ALL (SELECT row_id, 5 AS stage, reason, "nullif"(first_row_id, row_id) AS same_metrics_as FROM main.find_twins('stage4_no_impossible_rows') WHERE (is_repeat OR is_inconsistent)) ORDER BY row_id;
CREATE VIEW shop_1_0.removed_metrics AS SELECT column_name AS metric, CASE  WHEN (list_contains(enum_range(CAST(NULL AS stage1_column)), column_name)) THEN (2) ELSE 1 END AS stage, CASE  WHEN ((stage = 1)) THEN ('constant') ELSE 'repeated' END AS reason FROM main.column_names('prepared') WHERE (NOT list_contains(enum_range(CAST(NULL AS stage2_column)), column_name));
CREATE VIEW shop_1_0.gray_summary AS WITH row_counts AS (SELECT count_star() AS all_rows, sum(CAST(defective AS INTEGER)) AS defective, sum(CAST(breaks_halstead_length AS INTEGER)) AS halstead_violations, sum(CAST(breaks_mccabe_bound AS INTEGER)) AS mccabe_violations, sum(CAST(breaks_call_pair_bound AS INTEGER)) AS call_pair_violations FROM nasa_integrity), labels AS (SELECT row_id, defective FROM "prepared"), removals AS (SELECT count_star() AS removed_rows, count_star() FILTER (WHERE defective) AS removed_defective, count_star() FILTER (WHERE (stage = 4)) AS stage4_removed, count_star() FILTER (WHERE (reason = 'repeated')) AS repeated_rows, count_star() FILTER (WHERE (reason = 'inconsistent')) AS inconsistent_rows FROM (removed INNER JOIN labels USING (row_id))), metric_counts AS (SELECT count_star() FILTER (WHERE (stage = 1)) AS constant_metrics, count_star() FILTER (WHERE (stage = 2)) AS repeated_metrics FROM removed_metrics), gaps_before AS (SELECT COALESCE(sum(gaps), 0) AS missing FROM main.metric_gaps('stage2_no_repeated_metrics')), gaps_after AS (SELECT count_star() AS clean_metrics, COALESCE(sum(gaps), 0) AS missing_left FROM main.metric_gaps('stage3_gaps_filled')) SELECT ((clean_metrics + constant_metrics) + repeated_metrics) AS metrics, all_rows AS "rows", defective, constant_metrics, repeated_metrics, (missing - missing_left) AS missing_filled, missing_left, halstead_violations, mccabe_violations, call_pair_violations, stage4_removed, repeated_rows, inconsistent_rows, clean_metrics, (all_rows - removed_rows) AS clean_rows, (defective - removed_defective) AS clean_defective, (100 - (((100 * clean_metrics) * clean_rows) / "nullif"((metrics * all_rows), 0))) AS values_removed_percent FROM row_counts , removals , metric_counts , gaps_before , gaps_after;
CREATE VIEW shop_1_0.keep_defective_removed AS SELECT * FROM removed WHERE (NOT ((reason = 'inconsistent') AND (row_id = ANY(SELECT row_id FROM "prepared" WHERE defective))));
CREATE VIEW shop_1_0.keep_defective AS SELECT * FROM stage4_no_impossible_rows WHERE (NOT (row_id = ANY(SELECT row_id FROM keep_defective_removed)));
CREATE VIEW shop_1_0.mine_removed AS SELECT row_id, 1 AS stage, 'small' AS reason FROM "prepared" WHERE (loc < 100);
CREATE VIEW shop_1_0."large" AS SELECT row_id FROM shop_1_0.clean WHERE (loc > 500);
use main;
create macro twice("x") as (2 * x);
