"""Predictor: one digit, two models, and why each answers as it does."""
