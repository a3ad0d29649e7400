"""One module for each page: its state, what each event does to it, and how it is drawn."""
