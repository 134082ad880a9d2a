#!/usr/bin/env bash
# Packs Node, the build and the libraries that the GPU check needs, for a Linux machine with no network:
#   bench/gpu/bundle.sh FOLDER
# There, in a copy of the repository:
#   for part in FOLDER/*.tar.xz; do tar -xf "$part"; done; ./node bench/gpu/check.mjs
set -euo pipefail
out=$(realpath -m "$1")
cd "$(dirname "$0")/../.."
mkdir -p "$out"
pack() { tar -c "${@:2}" | xz -2 > "$out/$1.tar.xz"; }

[ -f "$out/node.tar.xz" ] || pack node -C "$(dirname "$(node -p process.execPath)")" node
[ -f "$out/modules.tar.xz" ] || npm ls --omit=dev --all --parseable | tail -n +2 | sed "s#^$PWD/##" |
  grep -v llama-cpp | pack modules --exclude='*.map' -T -
pack dist --exclude='*.tsbuildinfo' dist
