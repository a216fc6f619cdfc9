"""dq's methods as scikit-learn estimators: `fit` takes the pool, and `predict` the target."""
