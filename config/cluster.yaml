# Both papers with a hundred times the replicates: over 1e9 in all. docs/clusters.md gives the cost.
paper: {scale: 100}
