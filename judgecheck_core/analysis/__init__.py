"""A panel and its settings in; figures out, each computed once."""
