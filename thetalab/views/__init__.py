"""Arrays in, pictures out: SVG and HTML for the pages, plotly to explore, matplotlib to print. No Streamlit."""
