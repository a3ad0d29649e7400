"""One short script for each lesson. Streamlit runs the one that the address names."""
