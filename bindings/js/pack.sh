#!/usr/bin/env bash
# Usage: pack.sh ENGINE_MJS FOLDER. Leaves the npm package's tarball in the folder.
set -euo pipefail
engine=$(realpath "$1") folder=$(realpath -m "$2")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

rm -rf "$folder/package"
mkdir -p "$folder/package"
# Its types keep their folders, and its code becomes one file.
npx esbuild bindings/js/src/index.ts --bundle --format=esm --external:./engine.mjs --external:./binary.mjs --log-level=warning --outdir="$folder/package"
npx tsc -p bindings/js --declaration --emitDeclarationOnly --rootDir bindings/js/src --outDir "$folder/package"
# The WebAssembly goes inside as text. A bundler must then not go looking for the file that the loader names.
printf 'export default "%s";\n' "$(base64 -w 0 "${engine%.mjs}.wasm")" >"$folder/package/binary.mjs"
sed -E 's/new URL\("engine.wasm", ?import.meta.url\)/"engine.wasm"/' "$engine" >"$folder/package/engine.mjs"
cp bindings/js/package.json LICENSE "$folder/package"
cp docs/typescript.md "$folder/package/README.md"
(cd "$folder" && npm pack --silent ./package)
