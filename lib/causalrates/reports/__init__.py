"""The files and pages that an analysis or a plan leaves behind."""
