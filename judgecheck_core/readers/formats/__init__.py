"""Bytes in; tables of text out."""
