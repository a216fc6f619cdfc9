"""Genetic Instance Selection (Hosseini, Turhan and Mäntylä 2016). `prepare`, then `predict`."""

from dq.learners.gis.search import Search, Selection, predict, prepare, select
from dq.learners.gis_settings import GisSettings

__all__ = ["GisSettings", "Search", "Selection", "predict", "prepare", "select"]
