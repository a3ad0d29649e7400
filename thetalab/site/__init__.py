"""The host with no server: the lessons run in the visitor's browser, in Pyodide. `scripts/site` builds it."""
