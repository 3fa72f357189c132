"""DAGs, their classes, and what is known of them beforehand."""
