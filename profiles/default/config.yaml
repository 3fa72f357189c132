# Snakemake reads this unless --workflow-profile names another.
rerun-incomplete: true
scheduler: greedy
cores: all
