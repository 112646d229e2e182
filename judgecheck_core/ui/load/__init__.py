"""The parts of the Load page."""
