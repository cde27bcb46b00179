#!/usr/bin/env bash
# Usage: pack.sh ENGINE_MJS FOLDER. Leaves the npm package's tarball in the folder.
set -euo pipefail
engine=$(realpath "$1") folder=$(realpath -m "$2")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

rm -rf "$folder/package"
mkdir -p "$folder/package"
npx esbuild bindings/js/src/index.ts --bundle --format=esm --external:./engine.mjs --log-level=warning --outdir="$folder/package"
npx tsc -p bindings/js --declaration --emitDeclarationOnly --rootDir bindings/js/src --outDir "$folder/package"
cp "$engine" bindings/js/package.json LICENSE "$folder/package"
cp docs/bindings.md "$folder/package/README.md"
(cd "$folder" && npm pack --silent ./package)
