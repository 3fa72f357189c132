"""From settings to a folder of results. The command and the workflow both call these."""
