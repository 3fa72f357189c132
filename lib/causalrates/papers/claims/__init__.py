"""The papers' statements, each checked by a stated rule."""
