"""Rows with missing cells, by data augmentation (Tanner and Wong 1987): chains redraw the cells as they go."""
