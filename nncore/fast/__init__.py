"""The tuned solvers, which a student may skip. They reach the lecture's minimum with the lecture's cost and gradient.

Read them in this order: storage, precondition, tuning, curvature, lbfgs, training, newton, one_vs_all, stochastic,
multilayer.
"""
