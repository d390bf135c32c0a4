# shellcheck shell=bash
# Sourced by the other scripts: installs Debian packages and builds CMake presets. It prints only
# to standard error and reads no standard input, so both are left to the program that runs next.

root=$(CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/.." && pwd -P)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# shellcheck disable=SC2034 # Each script uses the lists it needs.
{
  program_packages=(g++ cmake ninja-build libeigen3-dev libtbb-dev libhwy-dev libqhull-dev
    libicu-dev libpugixml-dev libzip-dev libdraco-dev libmeshoptimizer-dev liburdfdom-dev
    liblzf-dev liboctomap-dev libcli11-dev nlohmann-json3-dev libfmt-dev)
  test_packages=(libgtest-dev libgmock-dev libcgal-dev libompl-dev clang git dpkg-dev file nodejs
    chromium)
  python_packages=(python3-dev python3-venv)
  bench_packages=(libcgal-dev libbullet-dev libnanoflann-dev)
  lint_packages=(clang-format clang-tidy-22 shellcheck eslint jq)
}

# The virtual environment that holds the Python tools.
venv=$root/build/venv

# What a script adds to its preset.
cmake_options=()

# What `require_packages` could not check, for the message after a failed build.
unchecked_packages=()

# Exits with status 2, as the program does on an error.
fail() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 2
}

is_installed() {
  [[ $(dpkg-query --show --showformat='<${db:Status-Status}>' "$1" 2>/dev/null) == *'<installed>'* ]]
}

# apt_get ARGUMENT...: runs apt-get as root, with no questions.
apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300 "$@")
  if [[ $(id -u) != 0 ]]; then command=(sudo "${command[@]}"); fi
  "${command[@]}" </dev/null >&2
}

# require_packages PACKAGE...: installs those that are missing.
require_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    unchecked_packages+=("$@")
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local advice="as root, run: apt-get update && apt-get install ${missing[*]}"
  if [[ $(id -u) != 0 ]] && ! command -v sudo >/dev/null; then
    fail "packages are missing and there is no sudo; $advice"
  fi
  echo "Installing ${missing[*]}" >&2
  # One broken source fails the update, yet the others may hold all that is needed.
  apt_get update || true
  apt_get install --no-install-recommends "${missing[@]}" || fail "could not install; $advice"
}

fail_to_build() {
  ((${#unchecked_packages[@]} > 0)) || fail "$1"
  fail "$1. Install this system's equivalents of the Debian packages: ${unchecked_packages[*]}"
}

# configure_preset PRESET: configures build/PRESET, unless it is ready and the checkout is unmoved.
configure_preset() {
  local build=$root/build/$1
  if [[ $build/build.ninja -nt $root/CMakePresets.json ]] &&
    grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt"; then
    return
  fi
  rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
  cmake -S "$root" --preset "$1" "${cmake_options[@]}" </dev/null >&2 ||
    fail_to_build "could not configure"
}

# build_preset PRESET [TARGET...]: brings build/PRESET up to date, silently if it already is.
build_preset() (
  local preset=$1 build=$root/build/$1
  shift
  mkdir -p "$build" || fail "cannot write to the checkout"
  # Two scripts in one pipeline would otherwise build the same files at once.
  if command -v flock >/dev/null; then exec 9>"$build/lock" && flock 9; fi
  configure_preset "$preset"
  if [[ $(ninja -C "$build" -n "$@" 2>&1) == *'no work to do'* ]]; then return; fi
  ninja -C "$build" -j "$jobs" "$@" </dev/null >&2 || fail_to_build "could not build"
)

# require_venv [REQUIREMENTS_FILE]: makes the virtual environment, and installs what the file lists.
# PYTHON chooses the interpreter.
require_venv() {
  # Its scripts name their interpreter by its whole path, so they fail once the checkout has moved.
  if ! "$venv/bin/pip" --version &>/dev/null; then
    "${PYTHON:-python3}" -m venv --clear "$venv" >&2 || fail "could not make a virtual environment"
  fi
  (($# > 0)) || return 0
  local installed=$venv/installed-${1//\//-}
  if cmp -s "$root/$1" "$installed"; then return; fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$root/$1" </dev/null >&2 ||
    fail "could not install $1"
  cp "$root/$1" "$installed"
}

# add_python PRESET: makes the Python package part of build/PRESET.
add_python() {
  require_packages "${python_packages[@]}"
  require_venv python/requirements.txt
  cmake_options+=(-DGRAZE_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$venv/bin/python")
  local build=$root/build/$1
  # Without this file, the folder is configured again.
  grep -qsxF GRAZE_BUILD_PYTHON:BOOL=ON "$build/CMakeCache.txt" || rm -f "$build/build.ninja"
}
