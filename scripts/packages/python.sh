# shellcheck shell=bash
# Leaves a self-contained wheel and the source distribution in dist/. scripts/package sources it.

read -ra net_packages <<<"${part_packages[NET]}"
install_packages "${build_packages[@]}" "${net_packages[@]}" ccache
install_python_tools
python=$python_env/bin/python
# The folder is the same each time, so that ccache knows its files.
work=$root/build/wheel
rm -rf "$work"
mkdir -p "$work/source" "$root/dist"

# The wheel is built from the source distribution, which proves that that is complete.
"$python" -m build --sdist --no-isolation --outdir "$work" "$root" >&2
tar --extract --file "$work"/stillpoint-*.tar.gz --strip-components 1 --directory "$work/source"
# The environment's own libraries would otherwise come before the system's, which the wheel is to carry.
CMAKE_BUILD_PARALLEL_LEVEL=$jobs CMAKE_CXX_COMPILER_LAUNCHER=ccache "$python" -m build --wheel --no-isolation \
  --config-setting "build-dir=$work/build" --config-setting search.site-packages=false \
  --config-setting "cmake.define.CMAKE_IGNORE_PREFIX_PATH=$python_env" --outdir "$work/plain" "$work/source" >&2
PATH=$PATH:$python_env/bin "$python" -m auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl >&2

# The wheel carries other projects' code, so it carries their licenses: those of the shared libraries that were copied
# into it, and of the libraries that were compiled into the module.
"$python" -m wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl >&2
licenses=$(echo "$work"/unpacked/*/*.dist-info/licenses)
if command -v dpkg-query >/dev/null; then
  packages=(libboost-dev libfast-float-dev libglm-dev libjs-leaflet libstb-dev libtinygltf-dev nlohmann-json3-dev)
  for library in "$work"/unpacked/*/stillpoint.libs/*; do
    name=$(basename "$library" | sed -E 's/-[0-9a-f]{8}\././')
    packages+=("$(dpkg-query --search "*/$(uname -m)*/$name" | sed -n '1s/:.*//p')")
  done
  copy_licenses "$licenses" "${packages[@]}"
fi
cp "$python_env"/lib/python3.12/site-packages/nanobind-*/licenses/LICENSE "$licenses/nanobind.txt"

rm -f "$root"/dist/stillpoint-*.{whl,tar.gz}
"$python" -m wheel pack --dest-dir "$root/dist" "$work"/unpacked/* >&2
cp "$work"/stillpoint-*.tar.gz "$root/dist"
ls "$root"/dist/stillpoint-*.{whl,tar.gz}
