alter table datasets add column level varchar;
alter table datasets add column released date;
alter table datasets add column release_name varchar;
alter table datasets add column is_synthetic boolean not null default false;
alter table datasets add column layout varchar;
alter table datasets add column module_columns varchar[];
alter table datasets add column time_column varchar;
alter table datasets add column time_format varchar;
alter table datasets add column effort_sql varchar;
alter table datasets add column bugs_sql varchar;
alter table datasets add column split_from varchar;
alter table datasets add column is_edited boolean;
alter table datasets add column ingested_format integer default 1;
alter table column_roles add column kind varchar;

comment on column datasets.level is 'What a row is: function, class, file or change';
comment on column datasets.released is 'The date of the release; NULL if unknown';
comment on column datasets.release_name is 'The release as its file spells it, such as shop-2.0';
comment on column datasets.is_synthetic is 'Whether it is a file of the bundled sample';
comment on column datasets.layout is 'The known layout of its header; NULL if none';
comment on column datasets.module_columns is 'The columns of raw that give modules.module';
comment on column datasets.time_column is 'The column of raw that gives modules.time';
comment on column datasets.time_format is 'How it is read: dmy, mdy, ymd, unix or a pattern';
comment on column datasets.effort_sql is 'The expression over raw that gives modules.effort';
comment on column datasets.bugs_sql is 'The expression over raw that gives modules.bugs';
comment on column datasets.split_from is 'For one of several datasets of a file, the file''s name';
comment on column datasets.is_edited is 'Whether raw was changed after ingest; NULL if unknown';
comment on column datasets.ingested_format is 'The format of the database when it was ingested';
comment on column column_roles.role is 'label, second label, metric, identifier or left out';
comment on column column_roles.kind is 'What a metric measures: own, surroundings or history';

-- The rest fills in what a dataset of format 1 already says.
create temp macro quoted(name) as '"' || replace(name, '"', '""') || '"';

update datasets
set
    -- The files of the sample, as they were released.
    is_synthetic = coalesce(left(sha256, 16) in (
        'dfe5d0c4cf73588a', '71e07672eeaf0cd0', 'e46757f82f1f3de2', 'af510207e047768d',
        'f779c335843acd34', '220ad6f14a1b73d0', '3f73e75df5a9f3cf', '81c5ddce08f221e9',
        '995ca1831eda011d', '4f5f89c42c1aef7f'
    ), false) or regexp_matches(source, 'data[/\\]sample[/\\]synth_[^/\\]*$'),
    release_name = regexp_replace(parse_filename(source), '\.[a-zA-Z]+(\.gz)?$', '');

-- A frame has no file name, and a name that the user gave outweighs one.
update datasets
set release_name = dataset
where
    regexp_replace(lower(release_name), '\W', '_', 'g') <> dataset
    and (regexp_matches(dataset, '\d_\d') or not regexp_matches(release_name, '\d\.\d'));

create temp table raw_columns as
select schema_name as dataset, column_name, data_type
from duckdb_columns()
where database_name = current_database() and table_name = 'raw';

-- `lt` is the size of the files that a change touches, and no measure of its effort.
update datasets
set effort_sql = quoted(column_name)
from column_roles
inner join raw_columns using (dataset, column_name)
where datasets.dataset = column_roles.dataset and metric = size and size <> 'lt';

-- A label is a count if some row has more than 1, and a name is one if it tells rows apart.
set variable column_facts = (
    select
        string_agg(format(
            'select {0} as dataset, {1} as column_name, max(try_cast({2} as double)) > 1 '
            'as is_count, count(distinct {2}) > least(12, count(*) / 2) and not '
            'bool_and(regexp_full_match({2}::varchar, ''[^\d.:/\\]*[\d.]+'')) as is_name '
            'from {3}.raw',
            '''' || dataset || '''',
            '''' || replace(column_name, '''', '''''') || '''',
            quoted(column_name),
            quoted(dataset)
        ), ' union all ')
    from datasets
    inner join raw_columns using (dataset)
    inner join column_roles using (dataset, column_name)
    where
        (column_name = label and positive = '>= 1')
        or (
            column_name = identifiers[1] and data_type = 'VARCHAR'
            and not regexp_matches(reason, 'date|version')
        )
);

create temp table column_facts as
from query(coalesce(
    getvariable('column_facts'),
    'select '''' as dataset, '''' as column_name, false as is_count, false as is_name'
));

update datasets
set module_columns = [column_name]
from column_facts
where datasets.dataset = column_facts.dataset and column_name = identifiers[1] and is_name;

-- The MDP leaves a count of 0 blank.
update datasets
set
    bugs_sql = case
        when edition = 'MDP original' then 'coalesce(' || quoted(label) || ', 0)'
        else quoted(label)
    end
from column_facts
where datasets.dataset = column_facts.dataset and column_name = label and is_count;

drop table temp.raw_columns;
drop table temp.column_facts;
drop macro temp.quoted;
