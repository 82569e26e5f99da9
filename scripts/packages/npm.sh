# shellcheck shell=bash
# Leaves the npm package in dist/, and the demo in dist/site. scripts/package sources it.

build_wasm
install_node_modules
work=$root/build/npm
rm -rf "$work" "$root"/dist/stillpoint-*.tgz
mkdir -p "$work/licenses" "$root/dist"
cp -r "$root"/bindings/js/{package.json,src} "$root/LICENSE" "$work"
"$root/node_modules/.bin/tsc" --project "$root/bindings/js/tsconfig.types.json" --outDir "$work/types"
rm "$work/src/core.d.ts"
# The package has none of the other pages, so links to them become plain text.
sed -E '/^!\[/d; s/\[([^]]+)\]\([^)#][^)]*\)/\1/g' "$root/docs/javascript.md" >"$work/README.md"

# The module has other projects' code compiled into it, so the package carries their licenses.
copy_licenses "$work/licenses" libfmt-dev libglm-dev libhwy-dev libtomlplusplus-dev
emscripten=$(echo "$root"/build/emscripten/lib/emscripten-*)
cp "$emscripten/LICENSE" "$work/licenses/emscripten.txt"
cp "$emscripten/system/lib/libc/musl/COPYRIGHT" "$work/licenses/musl.txt"
cp "$emscripten/system/lib/libcxx/LICENSE.TXT" "$work/licenses/libcxx.txt"

npm pack --silent --pack-destination "$root/dist" "$work" >/dev/null
node "$root/scripts/demo.mjs"
cp -r "$work/licenses/." "$root/LICENSE" "$root/dist/site/licenses"
ls -d "$root"/dist/{stillpoint-*.tgz,site}
