"""The only place that knows Streamlit and Starlette: navigation, the server, the socket and uploads."""
