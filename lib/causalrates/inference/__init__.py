"""The posterior over DAGs: engines, and the result that users get."""
