"""Experiments: views become arrays, each dataset is the target in turn, and results are stored.

`study` runs the one loop that `leak_cost` and `prediction` also use, and `stored` reads it back.
"""
