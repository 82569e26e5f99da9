# shellcheck shell=bash
# Leaves a zip in dist/ with the program and the C library for Windows on x86-64. scripts/package sources it.

use_mingw
install_packages zip
build windows stillpoint_program ${WERROR:+"STILLPOINT_WERROR=$WERROR"}
build windows stillpoint_library_c
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$root/build/windows/CMakeCache.txt")
work=$root/build/windows/zip
rm -rf "$work" "$root"/dist/stillpoint-*-windows.zip
mkdir -p "$work"/{bin,include/stillpoint,lib,licenses} "$root/dist"
cd "$work" || exit

for file in stillpoint.exe stillpoint.dll; do x86_64-w64-mingw32-strip -o "bin/$file" "../$file"; done
cp "$root"/include/stillpoint/{export,stillpoint,stillpoint_{physics,scenery,site,terrain}}.h include/stillpoint
cp ../libstillpoint.dll.a lib
# Other linkers make their own import libraries from this list.
{
  printf 'LIBRARY stillpoint.dll\nEXPORTS\n'
  x86_64-w64-mingw32-objdump --private-headers bin/stillpoint.dll | sed -nE 's/^\s*\[ *[0-9]+\] (stillpoint_\w+)$/\1/p'
} >lib/stillpoint.def
cp -r "$root"/{CHANGELOG.md,LICENSE,README.md,docs,examples} .

# Every dependency is linked in, with the compiler's own libraries.
for package in "${windows_sources[@]}"; do cp "$windows_prefix/sources/$package/debian/copyright" "licenses/$package.txt"; done
copy_licenses licenses gcc-mingw-w64-base libcli11-dev libfast-float-dev libfmt-dev libglm-dev libstb-dev libtinygltf-dev \
  libtomlplusplus-dev libz-mingw-w64-dev mingw-w64-common nlohmann-json3-dev

zip --quiet --recurse-paths "$root/dist/stillpoint-$version-windows.zip" .
ls "$root"/dist/stillpoint-*-windows.zip
