-- The one rule for labels: which commits are fixes, and how long after a release they count.
create macro label_window() as to_months(10);

create macro issue_keys(message) as regexp_extract_all(
    regexp_replace(message, '(?i)\b(gh-|issues/)(\d)', '#\2', 'g'),
    '\b[A-Z][A-Z0-9_]+-\d+\b|#\d+\b'
);

create macro named_issues(message) as [
    issue for issue in main.issue_keys(message)
    if not regexp_matches(issue, '^(UTF|UCS|SHA|CRC|AES|ISO|RFC|JSR|JDK|PEP|IEEE)-')
];

create macro says_fix(subject, message) as
not regexp_matches(
    subject,
    '(?i)\b(typos?|spelling|javadocs?|docs?|documentation|comments?|checkstyle|findbugs|warnings?'
    '|formatting|whitespace|lint|style)\b'
) and (
    regexp_matches(message, '(?i)\b((bug|hot)?fix(e[sd]|ing)?|bugs?|defects?)\b')
    -- GitHub ends the subject of any squashed pull request with its number.
    or len(main.named_issues(regexp_replace(message, '(?m)\(#\d+\)$', ''))) > 0
    and not regexp_matches(
        subject,
        '(?i)\b(add(s|ed|ing)?|feat|feature|implement\w*|support|refactor\w*|improve\w*|renam\w*'
        '|deprecat\w*|chore)\b'
    )
);

create view git_fixes as
with small_changes as (
    select project, commit_number from main.git_changes
    group by project, commit_number
    having count(*) <= 20
),

small_commits as (
    select project, commit_number, hash, time, message, split_part(message, chr(10), 1) as subject
    from main.git_commits
    semi join small_changes using (project, commit_number)
    where len(parents) < 2
),

mentions as (
    select *, unnest(list_distinct(main.issue_keys(upper(message)))) as issue
    from small_commits
    where project in (select project from main.git_bugs)
)

select project, commit_number, hash, time, subject, issue as bug, affected
from mentions
inner join main.git_bugs using (project, issue)
union all
select
    project,
    commit_number,
    hash,
    time,
    subject,
    -- A fix that is copied to another branch, or takes several commits, is of one bug.
    coalesce(main.named_issues(message)[1], subject) as bug,
    []::varchar[] as affected
from small_commits
where project not in (select project from main.git_bugs) and main.says_fix(subject, message);

comment on macro label_window is -- noqa: PRS
'How long after a release or change a fix counts against it';
comment on macro issue_keys is 'Whatever a message spells like an issue: SHOP-12 or #12';
comment on macro named_issues is 'Those, less the names of standards such as UTF-8';
comment on macro says_fix is 'Whether a commit''s message reads as that of a bug fix';
comment on view git_fixes is
'The commits that fix a bug: one of git_bugs if the project has any, or else by their message';
