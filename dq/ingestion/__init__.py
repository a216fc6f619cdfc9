"""Files and frames become datasets: a raw table, a role for each column, and the views.

workflow, sources, downloads   what to load
name_conflicts                 whether a dataset is new, unchanged or replaced
preparing                      one source, step by step:
  raw_columns, name_hints        what each column holds, and what its name suggests
  label_choice                   which column is the label
  roles, metric_names            which are metrics, and under what names
  projects, editions             whose data it is
"""

from dq.ingestion.preparing import prepare, read_file
from dq.ingestion.sources import Source
from dq.ingestion.workflow import ingest

__all__ = ["Source", "ingest", "prepare", "read_file"]
