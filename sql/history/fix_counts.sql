-- What the labels of project $1 rest on.
select
    (select count(*) filter (project = $1) from main.git_commits) as commits,
    (select count(distinct hash) filter (project = $1) from main.git_fixes) as fixes,
    (select count(*) filter (project = $1) from main.git_bugs) as listed_bugs,
    main.label_window()::varchar as label_window;
