"""Several runs of a panel: what changed, and why."""
