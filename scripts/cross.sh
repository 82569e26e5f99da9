# shellcheck shell=bash
# The toolchains and the dependencies for other targets than this machine. Scripts source it after setup.sh.

ground_packages=(cmake ninja-build ccache libfmt-dev libglm-dev libhwy-dev libtomlplusplus-dev)

# Puts Emscripten on the PATH. Debian's is too old for C++20's library.
use_emscripten() {
  install_packages "${ground_packages[@]}"
  conda_environment emscripten emscripten=4.0.9
  # The Binaryen that comes with that Emscripten is too old to optimize its output.
  conda_environment binaryen binaryen=121
  export PATH=$PATH:$root/build/emscripten/bin EM_BINARYEN_ROOT=$root/build/binaryen
}

# Leaves the package's WebAssembly module and its loader in bindings/js/src.
build_wasm() {
  use_emscripten
  build wasm stillpoint_wasm ${WERROR:+"STILLPOINT_WERROR=$WERROR"}
}

windows_prefix=$root/build/windows-root
# Debian's source packages for the libraries that are more than headers.
windows_sources=(bullet draco highway libpng1.6 libwebp libzstd meshoptimizer sqlite3)

# Unpacks the source packages in $windows_prefix/sources, without a change to the system's apt settings.
fetch_windows_sources() {
  local folder=$windows_prefix/sources state=$windows_prefix/apt package
  rm -rf "$folder"
  mkdir -p "$folder" "$state"/{lists/partial,none}
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' "Origin: $(os_field NAME | cut -d' ' -f1)" |
    sort -u >"$state/sources.list"
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/none"
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  for package in "${windows_sources[@]}"; do
    (cd "$folder" && "${apt[@]}" source --download-only "$package" && dpkg-source --extract "$package"_*.dsc "$package")
  done
}

# windows_library FOLDER [OPTION=VALUE...]: builds one of the sources as a static library, and installs it.
windows_library() {
  local work=$windows_prefix/work/${1%%/*} options=("${@:2}" BUILD_SHARED_LIBS=OFF BUILD_TESTING=OFF CMAKE_BUILD_TYPE=Release)
  cmake -S "$windows_prefix/sources/$1" -B "$work" -G Ninja --toolchain "$root/cmake/mingw.cmake" \
    --install-prefix "$windows_prefix" "${options[@]/#/-D}"
  cmake --build "$work" --target install --parallel "$jobs"
}

build_windows_libraries() {
  fetch_windows_sources
  windows_library bullet USE_DOUBLE_PRECISION=ON INSTALL_LIBS=ON BUILD_{BULLET3,BULLET2_DEMOS,CPU_DEMOS,OPENGL3_DEMOS}=OFF \
    BUILD_{CLSOCKET,ENET,EXTRAS,UNIT_TESTS}=OFF CMAKE_DISABLE_FIND_PACKAGE_OpenGL=ON
  windows_library draco
  windows_library highway HWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
  windows_library libpng1.6 PNG_{EXECUTABLES,SHARED,TESTS}=OFF
  windows_library libwebp WEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,EXTRAS,GIF2WEBP,IMG2WEBP,LIBWEBPMUX,VWEBP,WEBPINFO,WEBPMUX}=OFF
  windows_library libzstd/build/cmake ZSTD_{BUILD_PROGRAMS,BUILD_SHARED,LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF
  windows_library meshoptimizer
  # SQLite has no CMake build. Its own makes one source file on this machine.
  cd "$windows_prefix/sources/sqlite3" || return
  ./configure --disable-tcl
  make sqlite3.c
  x86_64-w64-mingw32-gcc-posix -O2 -c sqlite3.c
  x86_64-w64-mingw32-ar rcs "$windows_prefix/lib/libsqlite3.a" sqlite3.o
  cp sqlite3.h "$windows_prefix/include"
}

# Installs MinGW-w64, and builds the dependencies for Windows in $windows_prefix unless they are there.
use_mingw() {
  install_packages "${build_packages[@]}" ccache dpkg-dev g++-mingw-w64-x86-64-posix libz-mingw-w64-dev make tcl
  [[ ! -f $windows_prefix/whole ]] || return 0
  echo "Building the dependencies for Windows, which takes a few minutes." >&2
  mkdir -p "$windows_prefix"
  # In a pipeline, the function still stops at its first failure.
  build_windows_libraries 2>&1 | tee "$windows_prefix/log" | tail -n 20 >&2
  touch "$windows_prefix/whole"
}
