"""Running experiments: each dataset is the target in turn, and the results are stored.

experiment, leak_cost   the two workflows, which fill in a `design` and hand it to `running`
methods, classifiers    what can be run
loading, rows           views as arrays
relations               each dataset once, and releases in order
plan, pools, splits     what each method may learn from, for each target
tasks, workers          predicting and scoring, on threads or a `cluster`
recording               storing results, and resuming
"""
