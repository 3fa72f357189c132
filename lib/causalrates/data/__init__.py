"""From users' tables to sufficient statistics."""
