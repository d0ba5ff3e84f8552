#!/bin/sh
# Acts as whichever of Slurm's programs it is called as. See mock.rs.
state=${0%/*}
cluster=
tasks=N/A
sees_all=
for word; do
  case $word in
    --clusters=*) cluster=${word#*=} ;;
    --all) sees_all=yes ;;
    --array=*)
      ranges=$(echo "${word#*=}" | sed 's/%.*//; s/,/ /g')
      tasks=$(for range in $ranges; do seq "${range%-*}" "${range#*-}"; done)
      ;;
  esac
done
queue=$state/queue${cluster:+-$cluster}

case ${0##*/} in
  scontrol) cat "$state/config" ;;
  scancel) echo "$*" >>"$state/cancelled" ;;
  squeue)
    if [ -e "$state/is-down" ]; then
      echo "Unable to contact slurm controller" >&2
      exit 1
    fi
    if [ -n "$cluster" ]; then echo "CLUSTER: $cluster"; fi
    # Every job waits, in a hidden partition.
    if [ -n "$sees_all" ] && [ -z "$SQUEUE_STATES" ] && [ -e "$queue" ]; then cat "$queue"; fi
    ;;
  sbatch)
    job=$(($(wc -l <"$state/calls") + 1))
    if [ -e "$state/refuses-$job" ]; then exit 1; fi
    printf '%s\n' "$*" >>"$state/calls"
    env | grep ^SBATCH_ >"$state/variables"
    if [ -e "$state/meanwhile" ]; then sh "$state/meanwhile"; fi
    if [ -e "$state/is-eager" ]; then
      while [ "${1#--}" != "$1" ]; do shift; done
      for task in $tasks; do SLURM_ARRAY_TASK_ID=${task#N/A} sh "$@" >>"$state/log" 2>&1; done
    else
      for task in $tasks; do echo "$job $task PENDING" >>"$queue"; done
    fi
    echo "500 hours are left in this account"
    echo "$job${cluster:+;$cluster}"
    ;;
esac
