"""Local scores: the evidence of a node given its parents."""
