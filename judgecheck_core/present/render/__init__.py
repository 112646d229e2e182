"""Blocks as text, Markdown and HTML; the report as JSON; settings as TOML."""
