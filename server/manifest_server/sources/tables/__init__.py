"""A source that answers from the tidy tables in data/, through an indexed SQLite cache."""
