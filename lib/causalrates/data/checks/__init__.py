"""Rows that break the model: they are set aside and named, or the analysis stops and says how to go on."""
