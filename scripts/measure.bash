# Sourced by scripts/benchmark: the time and the peak memory of a shell command. It needs a folder, $scratch.
# shellcheck shell=bash disable=SC2034,SC2154

# measure_time COMMAND FOLDER OUTPUT: sets $microseconds and $status, and fails if the command does.
# A subshell starts far sooner than a new shell, which matters to a job of a few milliseconds.
measure_time() {
  local began=${EPOCHREALTIME/[.,]/}
  status=0
  (set +eu && cd "$2" && eval "$1") </dev/null >"$3" 2>"$scratch/errors" || status=$?
  microseconds=$((${EPOCHREALTIME/[.,]/} - began))
  return "$status"
}

# Adds to $kilobytes the PSS of every process below PID but the caller. It starts no process itself.
add_descendants() {
  local list children child key value
  for list in /proc/"$1"/task/*/children; do
    children=()
    read -ra children <"$list"
    for child in "${children[@]}"; do
      ((child != BASHPID)) || continue
      while read -r key value _; do
        [[ $key == Pss: ]] && ((kilobytes += value))
      done <"/proc/$child/smaps_rollup"
      add_descendants "$child"
    done
  done
}

# Prints the peak when its input ends. Reading PSS walks the page tables, which for gigabytes is slow, so each
# pause is a hundred times as long as the sample before it. In the first seconds it is five times, since a
# short run has a brief peak.
sample_memory() {
  local peak=0 kilobytes began pause=0.02 dense_until=$((SECONDS + 3))
  set +e # processes may end while they are read
  while read -rt "$pause"; (($? > 128)); do
    began=${EPOCHREALTIME/[.,]/} kilobytes=0
    add_descendants $$ 2>/dev/null
    ((kilobytes > peak)) && peak=$kilobytes
    pause=$(((${EPOCHREALTIME/[.,]/} - began) * (SECONDS < dense_until ? 5 : 100) / 1000 + 1))
    printf -v pause %d.%03d $((pause / 1000)) $((pause % 1000))
  done
  echo "$peak"
}

# As measure_time, and sets $memory to a table's cell.
measure_time_and_memory() {
  local command=$1 to_sampler sampler largest=0
  rm -f "$scratch/largest"
  [[ ! -x /usr/bin/time ]] || command="exec /usr/bin/time -f %M -o ${scratch@Q}/largest bash -o pipefail -c ${1@Q}"
  exec {to_sampler}> >(sample_memory >"$scratch/sampled")
  sampler=$!
  measure_time "$command" "$2" "$3" {to_sampler}>&- || true
  exec {to_sampler}>&-
  wait "$sampler"
  [[ ! -s $scratch/largest ]] || largest=$(tail -n 1 "$scratch/largest")
  memory=$(awk -v all="$(<"$scratch/sampled")" -v one="$largest" 'BEGIN {
    mb = (one > all ? one : all) / 1024
    if (mb == 0) printf "unknown"
    else if (mb < 999.5) printf "%.3g MB", mb
    else printf "%.3g GB", mb / 1024
    if (one > all) printf " †"
  }')
  return "$status"
}

# The functions below take the times as one word, with spaces between.
sorted() { tr -s ' ' '\n' <<<"$1" | grep . | sort -n; }

median() { sorted "$1" | awk '{ t[NR] = $1 } END { printf "%.0f", (t[int((NR + 1) / 2)] + t[int(NR / 2) + 1]) / 2 }'; }

# time_cells TIMES REFERENCE: the median, the range, the number of runs, and the ratio if there is a reference.
time_cells() {
  sorted "$1" | awk -v median="$(median "$1")" -v reference="$2" '
    function digits(x) { return sprintf(x < 9.995 ? "%.2f" : x < 99.95 ? "%.1f" : "%.0f", x) }
    { t[NR] = $1 }
    END {
      unit = median < 1e6 ? 1e3 : 1e6
      range = NR > 1 ? digits(t[1] / unit) "–" digits(t[NR] / unit) : ""
      printf "%s %s | %s | %d | %s", digits(median / unit), median < 1e6 ? "ms" : "s", range, NR,
        reference == "" ? "" : digits(median / reference)
    }'
}
