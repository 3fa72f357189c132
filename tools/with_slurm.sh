#!/usr/bin/env bash
# Run a command beside a real one-node Slurm: tools/with_slurm.sh COMMAND...
# Needs root, and Debian's slurm-wlm, munge and iproute2. There is no network inside.
set -euo pipefail

# The daemons listen on every address, so they get a network of their own.
if [ "${1:-}" != --inside ]; then
    exec unshare --net --mount bash "$0" --inside "$@"
fi
shift
ip link set lo up
ip address add 127.0.0.2/8 dev lo # glibc resolves no name while 127.0.0.1 is the only address

home=$(mktemp -d)
chmod 755 "$home"
mkdir "$home/controller" "$home/node"
node=$(hostname --short)
cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc) # nproc obeys both, and a job for two cores would wait for ever
memory=$(awk '/MemTotal/ {print int($2 / 1024 * 0.8)}' /proc/meminfo)
printf '%s\n' \
    ClusterName=causalrates "SlurmctldHost=$node(127.0.0.1)" SlurmUser=root "AuthInfo=socket=$home/munge.socket" \
    "StateSaveLocation=$home/controller" "SlurmctldPidFile=$home/controller.pid" \
    "SlurmdSpoolDir=$home/node" "SlurmdPidFile=$home/node.pid" \
    ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none \
    SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory SchedulerParameters=batch_sched_delay=0 \
    "NodeName=$node NodeAddr=127.0.0.1 CPUs=$cores RealMemory=$memory" \
    "PartitionName=only Nodes=ALL Default=YES" >"$home/slurm.conf"
# Snakemake's plugin clears SLURM_CONF inside jobs, so the file must be in the usual place.
mount --bind "$home" /etc/slurm

daemons=()
start() {
    "$@" >"$home/$1.log" 2>&1 &
    daemons+=($!)
}
await() {
    for _ in $(seq 100); do
        "$@" && return
        sleep 0.2
    done
    tail "$home"/*.log >&2
    echo "Slurm did not start." >&2
    exit 1
}
node_is_idle() { [ "$(sinfo --noheader --format %T)" = idle ]; }
trap 'kill "${daemons[@]}"; wait; umount /etc/slurm; rm -rf "$home"' EXIT

mungekey --create --keyfile "$home/munge.key"
start munged --foreground --key-file "$home/munge.key" --socket "$home/munge.socket" \
    --pid-file "$home/munge.pid" --seed-file "$home/munge.seed"
await test -S "$home/munge.socket"
start slurmctld -D
start slurmd -D
await node_is_idle
"$@"
