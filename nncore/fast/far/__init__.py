"""A far value, such as 99999 for a missing measurement, would spoil the fast trainers. This package copes with one.

`values` finds far values and pulls them in. `newton` then trains one-vs-all, and `two_stages` finishes a network.
"""
