"""Digits, models, and the files and pictures that users bring. No Streamlit."""
