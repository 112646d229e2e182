"""A panel and settings in; frozen results, shaped like the JSON report, out."""
