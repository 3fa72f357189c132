"""Which experiments to run, and how many samples of each."""
