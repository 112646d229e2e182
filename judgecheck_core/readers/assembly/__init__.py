"""Rows of text in; a panel out."""
