-- What keeps a table from being fit to learn from. Some rules are about modules, some about
-- metrics and one about classes, so the view has a row for each; a rule is NULL on the others.
create view ml_ready as
with modules as (
    select
        row_id,
        row_id in (select row_id from main.rows_with_gaps('prepared')) as has_gap,
        prepared.defective is null as is_unlabelled_row,
        twins.is_repeat is true as is_repeated_row,
        case when prepared.defective is not null then twins.is_inconsistent is true end
            as is_inconsistent_row
    from prepared
    left join main.twins('prepared') as twins using (row_id)
),

metrics as (
    select
        metric,
        constants.metric is not null as is_constant_metric,
        case when not is_constant_metric then repeats.same_as end as same_as,
        repeats.metric is not null and not is_constant_metric as is_repeated_metric
    from main.metric_gaps('prepared')
    left join main.constant_metrics('prepared') as constants using (metric)
    left join main.repeated_metrics('prepared') as repeats using (metric)
),

row_labels as (
    select row_id, defective from prepared
),

-- With fewer than ten rows, a class is missing from some test fold of a 10-fold cross-validation.
classes as (
    select
        labels.class,
        count(row_id) as class_rows,
        case when sum(count(row_id)) over () > 0 then class_rows < 10 end as is_rare_class
    from (values ('defective', true), ('clean', false)) as labels (class, defective)
    left join row_labels using (defective)
    group by labels.class
)

select * from modules
union all by name
select * from metrics
union all by name
select * from classes;

comment on view ml_ready is 'A row for each module, metric and class, and what makes it unfit';
