"""Files and frames become datasets: a raw table, a role for each column, and the views."""

from dq.ingestion.choices import Choices
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.ingestion.workflow import ingest

__all__ = ["Choices", "Source", "ingest", "prepare"]
