executor: slurm
jobs: 200
local-cores: 2
retries: 2
keep-going: true
rerun-incomplete: true
scheduler: greedy
latency-wait: 30
# sacct, the plugin's default, waits for ever on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
# Name your site's partition and account here, or with --default-resources.
# default-resources:
#   slurm_partition: compute
#   slurm_account: my-project
