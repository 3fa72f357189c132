"""The papers' figures and those of users' studies."""
