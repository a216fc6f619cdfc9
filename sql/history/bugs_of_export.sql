-- The bugs among the issues of `listed`. Its `kinds` is NULL if the file does not tell them.
with issues as (
    select
        case
            when regexp_full_match(trim(key), '(?i)[a-z]\w*-\d+') then upper(trim(key))
            else '#' || nullif(regexp_extract(trim(key), '(?:^#?|/)(\d+)$', 1), '')
        end as issue,
        regexp_extract_all(coalesce(versions, ''), '[^,;|]*\d[^,;|]*') as affected
    from listed
    where
        regexp_matches(kinds, '(?i)(^|[^a-z])(bug|defect|regression)s?($|[^a-z])') is not false
        and not regexp_matches(
            coalesce(kinds, '') || ',' || coalesce(resolutions, ''),
            '(?i)not[ _-](an?[ _-])?(bug|problem|planned)|invalid|duplicate|won.?t|reproduce'
        )
)

select issue, list_sort(list_distinct([trim(v) for v in flatten(list(affected))])) as affected
from issues
where issue is not null
group by issue
order by issue;
