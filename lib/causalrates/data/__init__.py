"""A data set: its conditions, their moments, and its rows."""
