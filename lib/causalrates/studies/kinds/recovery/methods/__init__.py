"""Methods under test. Each runs in a process of its own, so that it can fail, crash or be stopped."""
