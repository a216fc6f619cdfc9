"""A git repository becomes datasets.

git             a repository, read so that it can run nothing
source_files    which of its files are mined
diffs, origins  the one pass over history: what each commit changed, and who wrote each line
history         that pass, as the tables that the views of `sql/history/` read
releases        the releases among the tags
bug_lists       an issue tracker's export
rows            a release's metrics and labels
workflow        `dq mine`
"""
