"""These tuned trainers reach the lecture's minimum with the lecture's cost and gradient. A student may skip them.

Read what both trainers use first: storage, precondition, training, lbfgs. `one_vs_all` adds the first half of
curvature. `multilayer` adds its second half, tuning, schedules and stochastic. Only wild data needs `far`.
"""
