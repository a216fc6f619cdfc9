-- A collection like today's mined ones: $1 releases of a tenth as many projects, with 380 files a
-- release on average and 44 metrics under names that dq does not know. From one release to the
-- next, a fifth of the files change and a few are added. One column gives the label away.
create table releases as
with numbered as (
    select
        floor($1 / 10.4 * pow(serial / $1, 0.8))::integer as project,
        row_number() over (partition by project order by serial) as release
    from (select unnest(range($1)) as serial) as serials
),

files as (
    select
        project,
        release,
        -- Names that differ in a number would be releases of one project.
        translate(printf('%03d', project), '0123456789', 'bcdfghklmn') as project_name,
        unnest(range(
            ((30 + pow(hash(project) % 100, 2) / 13.8) * (1 + release / 25))::bigint
        )) as file
    from numbered
),

versions as (
    select
        *,
        hash(project, file, (release + hash(project, file) % 5) // 5) as code,
        3 + exp(hash(project, file, 1) % 1000 / 180) * (0.8 + code % 100 / 250) as bulk
    from files
),

measured as (
    select
        *,
        [sqrt(bulk) * pow(hash(code, i) % 1000, 2) / (3e4 * (2 + i)) for i in range(43)] as n,
        (hash(project, file, release) % 900 < bulk)::integer * (1 + code % 7 // 5) as bugs
    from versions
)

select
    printf('p%s-1.%d', project_name, release) as dataset,
    printf('core/src/main/java/org/p%s/part%d/%s.java', project_name, file % 17, hex(hash(file)))
        as path,
    bulk::bigint as loc,
    [floor(x)::bigint for x in n[:36]] as counts,
    n[37:] as ratios,
    bugs as bug,
    bugs / loc as bug_density
from measured;
