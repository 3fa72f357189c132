# For any scheduler with a submit command. This one is PBS Pro's; adapt the three commands to yours.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
cluster-generic-status-cmd: status.sh
cluster-generic-cancel-cmd: qdel
max-status-checks-per-second: 2
jobs: 200
local-cores: 2
retries: 2
keep-going: true
rerun-incomplete: true
scheduler: greedy
latency-wait: 30
