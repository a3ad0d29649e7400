"""A small engine for live pages: state in a link, events in, markup out. It knows no page and no host."""
