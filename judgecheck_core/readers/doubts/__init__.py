"""The audit of a reading: signs that the files were not read as they were meant."""
