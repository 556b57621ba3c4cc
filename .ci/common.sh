# shellcheck shell=bash
# What .ci/run, .ci/sanitize and .ci/portability share. Each defines STEPS and a function step_NAME
# for each, then calls `run_steps "$@"`.

set -uo pipefail
cd "$(dirname "$0")/.." || exit

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
export JOBS=${JOBS:-$(nproc)}
export LC_ALL=C.UTF-8 MAKEFLAGS=-j$JOBS CCACHE_NOHASHDIR=true

# Refreshes apt's lists, once in a step.
apt_update() {
  [[ -n ${apt_updated:-} ]] || apt-get update -qq
  apt_updated=true
}

# Installs those of some Debian packages that are missing.
apt_install() {
  local package absent=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      absent+=("$package")
  done
  ((${#absent[@]} > 0)) || return 0
  apt_update
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${absent[@]}" \
    >/dev/null
}

# Installs what the tests need, and some further Debian packages.
install_tools() {
  .ci/run setup >/dev/null
  apt_install "$@"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output"
    return 1
  }
}

# install_with NAME COMPILER FLAGS: installs the package in the library $SCRATCH/NAME.
install_with() {
  local name=$1 source=$SCRATCH/$1-source
  mkdir "$SCRATCH/$name" "$source"
  cp -r DESCRIPTION NAMESPACE R data inst src "$source"
  printf 'CXX17 = ccache %s\nPRISMPCA_CXXFLAGS = %s\n' "$2" "$3" >"$source.mk"
  R_MAKEVARS_USER=$source.mk quietly R CMD INSTALL --preclean --no-docs --no-test-load \
    --library="$SCRATCH/$name" "$source"
}

# test_with NAME LEFT_OUT TITLES [LOADER...]: runs .ci/some-tests.R on the library $SCRATCH/NAME.
test_with() {
  seq "$JOBS" | R_LIBS=$SCRATCH/$1${R_LIBS:+:$R_LIBS} xargs -P "$JOBS" -I{} \
    R CMD env "${@:4}" "$(R RHOME)/bin/exec/R" --no-echo --no-restore --file=.ci/some-tests.R \
    --args "$2" "$3" {} "$JOBS"
}

# Runs the steps named, or all, and sets `passed`, `failed` and `skipped`. A step counts once, unless
# its $SCRATCH/NAME.log ends with counts of its own.
run_steps() {
  local step status started counts outcome report=''
  local totals='^([0-9]+) passed, ([0-9]+) failed, ([0-9]+) skipped$'
  (($# > 0)) || set -- "${STEPS[@]}"
  for step; do
    if ! declare -F "step_$step" >/dev/null; then
      echo "Unknown step '$step'. The steps are: ${STEPS[*]}" >&2
      exit 2
    fi
  done

  passed=0 failed=0 skipped=0
  for step; do
    echo "== $step"
    started=$SECONDS
    # Not inside `if` or `||`, where bash would ignore `set -e`.
    (set -e; "step_$step") </dev/null
    status=$?
    counts=($((status == 0)) $((status != 0)) 0)
    if [[ -f $SCRATCH/$step.log && $(tail -n 1 "$SCRATCH/$step.log") =~ $totals ]] &&
      ((status == 0 || BASH_REMATCH[2] > 0)); then
      counts=("${BASH_REMATCH[@]:1}")
    fi
    ((passed += counts[0], failed += counts[1], skipped += counts[2]))
    if ((status == 0)); then outcome=ok; else outcome=FAILED; fi
    report+=$(printf '%-10s %-6s %4d s' "$step" "$outcome" $((SECONDS - started)))$'\n'
  done
  printf '\n%s' "$report"
  ((failed == 0))
}
