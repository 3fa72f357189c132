"""The default model: each node's score is a mixture over what may have been done to it. See docs/methods.md."""
