"""Files and frames become datasets: a raw table, a role for each column, and the views.

workflow, sources, downloads   what to load
name_conflicts                 whether a dataset is new, unchanged or replaced
preparing                      one source, step by step:
  layouts                        what is known of files with its header
  raw_columns, name_hints        what each column holds, and what its name suggests
  label_choice                   which column is the label
  roles, content_tests           which are metrics, by their names and by their values
  metric_names                   what those are called
  module_facts, times, effort    the columns behind the view `modules`
  splitting                      whether it is several datasets
  projects, editions, recording  whose data each is, and its rows in the catalogue
"""

from dq.ingestion.preparing import prepare, read_file
from dq.ingestion.sources import Source
from dq.ingestion.workflow import ingest, read_together

__all__ = ["Source", "ingest", "prepare", "read_file", "read_together"]
