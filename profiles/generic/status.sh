#!/bin/sh
# Prints running, success or failed for a job's id. Without it, Snakemake waits for ever on a job that was killed.
# A job that the scheduler has forgotten counts as a success, since Snakemake then looks for its outputs.
# One that cannot be asked about counts as running, so that a busy scheduler loses no job.

pbs() {
    answer=$(qstat -f "$1" 2>&1)
    case $answer in
    *"Job has finished"*) answer=$(qstat -x -f "$1" 2>&1) ;;
    *"Unknown Job Id"*) echo success && return ;;
    esac
    case $answer in
    *"job_state = "[FC]*) printf '%s\n' "$answer" | grep -qi 'exit_status = 0$' && echo success || echo failed ;;
    *) echo running ;;
    esac
}

slurm() {
    case $(squeue --noheader --states all --format %T --jobs "$1" 2>&1) in
    COMPLETED | "" | *"Invalid job id"*) echo success ;;
    FAILED | CANCELLED | TIMEOUT | OUT_OF_MEMORY | NODE_FAIL | BOOT_FAIL | DEADLINE | PREEMPTED) echo failed ;;
    *) echo running ;;
    esac
}

# PBS answers a submission with 123.server, and Slurm with 123, 123;cluster or "Submitted batch job 123".
case $1 in
[0-9]*.*) command -v qstat >/dev/null && pbs "$1" && exit ;;
*) job=${1##* } && command -v squeue >/dev/null && slurm "${job%%;*}" && exit ;;
esac
echo "$0 knows PBS and Slurm, and neither knows the job '$1'. Adapt it to your scheduler." >&2
exit 1
