"""What each table is, and which column plays which part."""
