# shellcheck shell=bash
# What the other scripts share: installing packages and building. They source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)
# Or ccache would keep nothing that was built with precompiled headers.
export CCACHE_SLOPPINESS=pch_defines,time_macros

build_packages=(g++ cmake ninja-build pkg-config libbullet-dev libcli11-dev libfast-float-dev libfmt-dev libglm-dev libhwy-dev
  libmeshoptimizer-dev libpng-dev libsqlite3-dev libstb-dev libtinygltf-dev libtomlplusplus-dev nlohmann-json3-dev
  libdraco-dev libwebp-dev libzstd-dev)
# The optional parts, each a CMake option STILLPOINT_<PART>, with the packages that it adds.
declare -A part_packages=(
  [RENDER]='libegl-dev libegl-mesa0 libepoxy-dev libgl1-mesa-dri libopengl0 robin-map-dev'
  [VIEWER]='libgl1 libglfw3-dev libglx-mesa0 libimgui-dev'
  [NET]='libboost-dev libjs-leaflet libprotobuf-dev libssl-dev protobuf-compiler'
  [CLUSTER]='libnats-dev'
  [GIS]='libgdal-dev proj-data'
)

os_release=/etc/os-release

# os_field NAME: prints that field of the system's description, or nothing.
os_field() {
  [[ ! -r $os_release ]] || sed -n "s/^$1=//p" "$os_release" | tr -d "\"'"
}

# is_older VERSION LEAST: false if there is no version.
is_older() {
  [[ $1 =~ ^[0-9] ]] && ! printf '%s\n' "$2" "$1" | sort -C -V
}

# Stops on a system that is too old, before anything is installed. apt or CMake would fail later, and not say why.
check_versions() {
  local problem='' id version tool
  id=$(os_field ID)
  version=$(os_field VERSION_ID)
  # Systems that are built on Ubuntu have version numbers of their own, but name the release that they come from.
  if { [[ $id == debian ]] && is_older "$version" 12; } || { [[ $id == ubuntu ]] && is_older "$version" 24.04; } ||
    [[ $(os_field UBUNTU_CODENAME) =~ ^(xenial|bionic|focal|jammy)$ ]]; then
    problem="this is $(os_field PRETTY_NAME)"
  elif tool=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') && is_older "$tool" 3.25; then
    problem="the cmake on the PATH is $tool"
  elif [[ -z ${CXX:-} ]] && tool=$(g++ -dumpversion 2>/dev/null) && is_older "$tool" 12; then
    problem="the g++ on the PATH is $tool"
  fi
  [[ -n $problem ]] || return 0
  echo "Stillpoint needs CMake 3.25, g++ 12 and libraries of their age, and $problem." >&2
  echo "The oldest supported releases are Debian 12 and Ubuntu 24.04: upgrade, or build in a container of one of them." >&2
  exit 1
}

# install_packages NAME...: installs those that are missing. Without Debian's tools, it lists them.
install_packages() {
  check_versions
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's packages for: $*" >&2
    return
  fi
  local missing=() package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing: ${missing[*]}" >&2
  local as_root=()
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  # A broken third-party source fails the update, though the lists that matter are fresh.
  "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
  local unknown=()
  for package in "${missing[@]}"; do
    [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]] || unknown+=("$package")
  done
  if ((${#unknown[@]} > 0)); then
    echo "apt knows no package called: ${unknown[*]}. Check the network and, on Ubuntu, that 'universe' is enabled." >&2
    exit 1
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# install_node_modules: those of package.json, for the tests in JavaScript and their lint.
install_node_modules() {
  command -v npm >/dev/null || install_packages nodejs npm
  [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
    npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund >&2 </dev/null
}

# copy_licenses FOLDER PACKAGE...: copies the copyright files of Debian packages, and the license that many refer to.
copy_licenses() {
  local package
  for package in "${@:2}"; do cp "/usr/share/doc/$package/copyright" "$1/$package.txt"; done
  cp /usr/share/common-licenses/Apache-2.0 "$1"
}

# install_chromium: for the tests in a browser. Ubuntu has it only as a snap, which a package of another name installs.
install_chromium() {
  ! command -v chromium >/dev/null || return 0
  if [[ $(os_field ID) == ubuntu ]]; then install_packages chromium-browser; else install_packages chromium; fi
}

# conda_environment NAME ARGUMENT...: makes build/NAME with packages from conda-forge, unless it was made with the same
# arguments. An argument is a package, or --file and the path of a list of them.
conda_environment() {
  local prefix=$root/build/$1 wanted=${*:2}
  [[ $2 != --file ]] || wanted=$(<"$3")
  [[ ! -f $prefix/wanted || $(<"$prefix/wanted") != "$wanted" ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install tools from conda-forge: see docs/building.md." >&2
    exit 1
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" "${@:2}" >&2 </dev/null
  echo "$wanted" >"$prefix/wanted"
}

python_env=$root/build/python-env

# Debian 12's Python is too old for the stable ABI that nanobind needs.
install_python_tools() {
  conda_environment python-env --file "$root/bindings/python/environment.yml"
}

# prepare_python TARGET [OPTION=VALUE...]: builds in the release folder, whose `python` is then an importable package.
prepare_python() {
  install_python_tools
  prepare release "$1" all STILLPOINT_PYTHON=ON "Python_EXECUTABLE=$python_env/bin/python" "${@:2}"
}

# build PRESET TARGET [OPTION=VALUE...]: all that it prints goes to standard error.
build() {
  local preset=$1 target=$2 folder=$root/build/$1 option stale=false log
  shift 2
  local options=("$@")
  command -v ccache >/dev/null && options+=(CMAKE_CXX_COMPILER_LAUNCHER=ccache)
  [[ -f $folder/build.ninja ]] || stale=true
  for option in "${options[@]}"; do
    grep -qsx "${option%%=*}:[A-Z]*=${option#*=}" "$folder/CMakeCache.txt" || stale=true
  done
  if $stale && ! log=$(cmake -S "$root" --preset "$preset" "${options[@]/#/-D}" 2>&1); then
    echo "$log" >&2
    exit 1
  fi
  # An up-to-date build prints nothing.
  cmake --build "$folder" --target "$target" --parallel "$jobs" </dev/null |
    sed -u '/Re-checking globbed directories/d; /no work to do/d' >&2
}

# prepare PRESET TARGET PARTS [OPTION=VALUE...]: installs and builds with the optional parts that PARTS names, or with
# all of them for `all`. A part that the build folder already has is kept, so that nothing is built twice.
prepare() {
  local packages=("${build_packages[@]}") options=() part added
  for part in "${!part_packages[@]}"; do
    if [[ $3 == all* || $3 == *$part* ]] || grep -qsx "STILLPOINT_$part:BOOL=ON" "$root/build/$1/CMakeCache.txt"; then
      read -ra added <<<"${part_packages[$part]}"
      packages+=("${added[@]}")
      options+=("STILLPOINT_$part=ON")
    else
      options+=("STILLPOINT_$part=OFF")
    fi
  done
  install_packages "${packages[@]}" "${extra_packages[@]}"
  build "$1" "$2" "${options[@]}" "${@:4}"
}

# A script adds to this before it calls `prepare`.
extra_packages=()
