-- A file's version starts with the digest of its code. Its name and comments change no result.
create macro sql_version() as (
    select left(sha256(string_agg(left(sql_version, 12), '' order by sql_version)), 12)
    from main.dq_sql_files
);

create view recipe_versions as
select schema_name as dataset, unnest(object_names) as view_name, md5(own_sql) as recipe_version
from main.dq_definitions
where own_sql is not null;

create view experiment_status as
with recipes as (
    select experiment, dataset, string_agg(recipe_version, '+' order by own.view_name) as version
    from main.experiments
    inner join main.recipe_versions as own
        on own.view_name in (lower(experiments.view_name), lower(options ->> 'train_view'))
    group by experiment, dataset
),

changes as (
    select
        used.experiment,
        used.dataset,
        case
            when experiments.sql_version <> main.sql_version() then 'the SQL changed'
            when datasets.dataset is null then used.dataset || ' was removed'
            when
                datasets.data_hash <> used.data_hash
                or datasets.project <> used.project
                or coalesce(recipes.version, '') <> coalesce(used.recipe_version, '')
                or datasets.checksum is null
                then used.dataset || ' changed'
        end as change
    from main.experiment_datasets as used
    inner join main.experiments on used.experiment = experiments.experiment
    left join main.datasets on used.dataset = datasets.dataset
    left join recipes on used.experiment = recipes.experiment and used.dataset = recipes.dataset
),

-- Any dataset of the experiment may have been in a pool.
with_pools as (
    select *, min(change) over (partition by experiment) as any_change from changes
)

select
    experiment,
    dataset,
    method,
    coalesce(change, case when training <> 'folds' then any_change end) as reason,
    reason is null as is_current
from main.experiment_methods
inner join with_pools using (experiment, dataset);

comment on view recipe_versions is 'A digest of the SQL behind each view of a user''s own recipe';
comment on view experiment_status is
'Whether the data and SQL behind each stored result are as they were, and if not, why';
comment on macro sql_version is -- noqa: PRS
'A digest of all the SQL that the views were built from';
