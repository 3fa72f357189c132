"""Users' tables, graphs and settings."""
