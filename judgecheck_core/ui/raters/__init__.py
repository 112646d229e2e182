"""The parts of the Raters page."""
