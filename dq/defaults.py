"""The default of each option. The command line shows them without importing a workflow."""

DATABASE = "dq.duckdb"
REPORT_FOLDER = "dq-report"
DEMO_FOLDER = "dq-demo"

RECIPE = "gray"
CHECKED_VIEW = "prepared"
EXPORTED_VIEW = "clean"
MINED_LEVEL = "file"

SEED = 0
FOLDS = 10
FOLD_REPEATS = 1
OVERLAP_REPEATS = 100
EXPERIMENT_REPEATS = 10
LEAK_COST_REPEATS = 5

METHODS = "gis,nn_filter,naive,within_project,recommended,effort_aware,previous_release"
"""Of these, an experiment runs those that its data calls for."""
METRICS = "all"
MEASURE = "mcc"
LEARNER = "naive_bayes"
LEAK_COST_LEARNER = "random_forest"
