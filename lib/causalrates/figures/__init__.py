"""The shared style, and the figures of users' results."""
