"""The tables of the two papers that jobnorm builds on, rerun on its own training code."""
