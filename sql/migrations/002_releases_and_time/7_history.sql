create table git_projects (
    project varchar not null,
    included varchar[] not null,
    read_as varchar not null
);
comment on table git_projects is 'One row per repository that was mined';
comment on column git_projects.included is 'The kinds of file that were asked for, such as tests';
comment on column git_projects.read_as is 'A digest of how its history was read';

create table git_commits (
    project varchar not null,
    commit_number integer not null,
    hash varchar not null,
    parents integer[] not null,
    time timestamp not null,
    author integer not null,
    message varchar not null
);
comment on table git_commits is 'The commits of HEAD and of the releases';
comment on column git_commits.commit_number is 'Parents come first. Mining again may renumber';
comment on column git_commits.time is 'When it was committed, in UTC';
comment on column git_commits.author is 'A number for each name. No name or address is stored';
comment on column git_commits.message is 'Its first 2,000 characters, less e-mail addresses';

create table git_changes (
    project varchar not null,
    commit_number integer not null,
    file integer not null,
    lines_before integer not null,
    added integer not null,
    deleted integer not null,
    old_path varchar,
    path varchar,
    blob varchar,
    hunks integer[] not null,
    changed_code integer[] not null,
    added_after integer[] not null,
    parent integer not null
);
comment on table git_changes is 'What each commit did to each file';
comment on column git_changes.file is 'A number that a file keeps through renames';
comment on column git_changes.hunks is 'For each: old lines before it, lines deleted, lines added';
comment on column git_changes.changed_code is 'The old lines of code that it changed or deleted';
comment on column git_changes.added_after is 'The old lines after which it only inserted code';
comment on column git_changes.parent is 'Which parent this is against: 1, except in a merge';

create table git_line_origins (
    project varchar not null,
    commit_number integer not null,
    file integer not null,
    line integer not null,
    is_changed boolean not null,
    origin integer not null,
    origin_line integer not null
);
comment on table git_line_origins is
'Each line of code that a commit changed or inserted after, and the commit that wrote it';
comment on column git_line_origins.line is 'Its number just before the commit';
comment on column git_line_origins.is_changed is 'False if code was only inserted after it';
comment on column git_line_origins.origin is 'The commit_number of the commit that wrote it';
comment on column git_line_origins.origin_line is 'Its number in that commit';

create table git_releases (
    project varchar not null,
    tag varchar not null,
    commit_number integer not null,
    released timestamp not null,
    has_lines boolean not null
);
comment on table git_releases is 'The tags, snapshots and other revisions that were mined';
comment on column git_releases.released is 'The time of its last commit that changed anything';
comment on column git_releases.has_lines is 'Whether git_release_lines has it';

create table git_ancestors (
    project varchar not null,
    tag varchar not null,
    commit_number integer not null
);
comment on table git_ancestors is 'The commits that each release holds, its own among them';

create table git_release_files (
    project varchar not null,
    tag varchar not null,
    path varchar not null,
    file integer not null,
    blob varchar not null
);
comment on table git_release_files is 'The files of each release';

create table git_release_lines (
    project varchar not null,
    tag varchar not null,
    file integer not null,
    line integer not null,
    origin integer not null,
    origin_line integer not null
);
comment on table git_release_lines is
'Where each line is from, as git blame would say, in the releases that were mined by function';

create table git_bugs (
    project varchar not null,
    issue varchar not null,
    affected varchar[] not null
);
comment on table git_bugs is 'The bugs of an issue tracker, with the versions that they affect';

create table git_datasets (
    dataset varchar not null,
    project varchar not null,
    tag varchar not null,
    level varchar not null,
    measured_as varchar not null,
    labelled_as varchar not null
);
comment on table git_datasets is 'The datasets that were mined, and from which release';
comment on column git_datasets.measured_as is 'A digest of what its metrics depend on';
comment on column git_datasets.labelled_as is 'A digest of its labels';
