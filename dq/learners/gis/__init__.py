"""Genetic Instance Selection (Hosseini, Turhan and Mäntylä 2016): `prepare` once, then `predict`."""

from dq.learners.gis.search import Search, predict, prepare
from dq.learners.gis.settings import Settings

__all__ = ["Search", "Settings", "predict", "prepare"]
