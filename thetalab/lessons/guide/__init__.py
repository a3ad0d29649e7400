"""The guide: a strip over the real pages that sets them up, asks, and checks."""
