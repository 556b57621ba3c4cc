# shellcheck shell=bash
# What .ci/sanitize and .ci/portability share. Each defines STEPS and a function step_NAME for each,
# then calls `run_steps "$@"`.

set -uo pipefail
cd "$(dirname "$0")/.." || exit

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
JOBS=${JOBS:-$(nproc)}
export LC_ALL=C.UTF-8 MAKEFLAGS=-j$JOBS CCACHE_NOHASHDIR=true

# Installs the Debian packages that are missing, and the R packages that the tests use.
install_tools() {
  local package absent=()
  .ci/run setup >/dev/null
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      absent+=("$package")
  done
  ((${#absent[@]} > 0)) || return 0
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${absent[@]}" \
    >/dev/null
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

run_steps() {
  local step status started failed=0
  (($# > 0)) || set -- "${STEPS[@]}"
  for step; do
    echo "== $step"
    started=$SECONDS
    # Not inside `if` or `||`, where bash would ignore `set -e`.
    (
      set -e
      "step_$step"
    ) </dev/null
    status=$?
    ((status == 0)) || failed=$((failed + 1))
    echo "== $step: $( ((status == 0)) && echo ok || echo FAILED), $((SECONDS - started)) s"
  done
  ((failed == 0))
}
