"""The vocabulary: a panel, its settings, the shared result types, limits and errors."""
