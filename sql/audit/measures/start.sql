-- The tables that the checks read, in a schema in memory. They hold all the datasets at once.
create table modules (
    dataset varchar,
    row_id bigint,
    defective boolean,
    time timestamp,
    group_id bigint,
    is_repeat boolean,
    is_inconsistent boolean
);

create table gappy_rows (row_id bigint);

create table metrics (
    dataset varchar, metric varchar, gaps bigint, is_constant boolean, largest double
);

create table breaches (dataset varchar, row_id bigint, suite varchar, rule varchar);

create table comparisons (dataset varchar, related varchar, comparison varchar, metrics varchar[]);

create table unchanged (
    dataset varchar,
    related varchar,
    comparison varchar,
    row_id bigint,
    defective boolean,
    is_flipped boolean
);

create table second_labels (
    dataset varchar, column_name varchar, missed bigint, added bigint, agreed bigint
);

create table extreme_rows (dataset varchar, metrics varchar[], query varchar, count bigint);

create macro identifier(name) as '"' || replace(name, '"', '""') || '"';

create macro identifiers(names) as
array_to_string(list_transform(names, lambda name: identifier(name)), ', ');

create macro literals(texts) as
'[' || array_to_string(
    list_transform(texts, lambda text: '''' || replace(text, '''', '''''') || ''''), ', '
) || ']';
