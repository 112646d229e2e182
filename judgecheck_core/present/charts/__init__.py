"""Each chart gets aggregated data, so none ships a row for each item."""
