"""Rows that summarise the other rows, such as a total, a mean or an SD, and so are no data."""
