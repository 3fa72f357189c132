"""One folder for each kind of study. Its `kind.py` defines `KIND`, and the folder's name is the config's `kind`."""
