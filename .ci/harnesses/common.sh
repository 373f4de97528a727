# What the installers beside this file share. Each is given the cache folder, and puts a pinned
# release in <cache>/<name>-<version>. What is there from an earlier run is kept.
set -euo pipefail
exec >&2

mkdir -p "${1:?usage: $0 CACHE_FOLDER}"
cache=$(cd "$1" && pwd)
platform=$(node -p 'process.platform + "-" + process.arch')

# A pinned harness still takes the newest of what it depends on, which may be only half published.
# Move this date on with the pins.
export npm_config_before=2026-12-27

# once FOLDER COMMAND...: runs the command with $target an empty folder, unless it has done so before.
once() {
  local target=$cache/$1
  shift
  (
    # Installers run side by side, and several need the same Node.
    flock 9
    [ -e "$target/.installed" ] && exit
    echo "Installing ${target##*/}"
    rm -rf "$target"
    mkdir "$target"
    "$@"
    touch "$target/.installed"
  ) 9>"$target.lock"
}

# from_npm [OPTION...] PACKAGE@VERSION: installs into $target, and runs no script of the package's.
from_npm() {
  npm install --prefix "$target" --ignore-scripts --no-audit --no-fund --loglevel=error "$@"
}

# binary_from_npm PACKAGE VERSION FILE: also makes $target/bin/<file's name> a link to that file of it.
binary_from_npm() {
  from_npm "$1@$2"
  mkdir "$target/bin"
  ln -s "../node_modules/$1/$3" "$target/bin/"
  [ -x "$target/bin/${3##*/}" ]
}

# from_conda PACKAGE...
from_conda() {
  rmdir "$target"
  # Two at once would collide in micromamba's own cache.
  flock "$cache/micromamba.lock" micromamba create --yes --quiet --prefix "$target" --channel conda-forge "$@"
}

# from_pypi MINOR PACKAGE==VERSION: installs into an environment of that minor release of Python 3.
from_pypi() {
  if python3 -c "import sys, ensurepip; sys.exit(sys.version_info[:2] != (3, $1))" 2>/dev/null; then
    python3 -m venv "$target"
  else
    from_conda "python=3.$1" pip
  fi
  "$target/bin/python" -m pip install --quiet --disable-pip-version-check "$2"
}

# finish PACKAGE SCRIPT: runs a package's install script. That may start the harness, so it gets a
# throw-away home and no inherited variable.
finish() {
  mkdir "$target/home"
  (cd "$target/node_modules/$1" && env -i HOME="$target/home" TMPDIR="$target/home" PATH="$PATH" node "$2")
  rm -rf "$target/home"
}

# Puts first on the PATH the Node that the newer harnesses need.
use_new_node() {
  once node-24.16.0 from_conda nodejs=24.16.0
  PATH=$cache/node-24.16.0/bin:$PATH
}
