#!/usr/bin/env bash
# Installs tare in an empty folder and uses it there as a stranger would: the demo, the shipped files and the library.
#
#   scripts/check-install.sh                       # from a fresh `npm pack`
#   scripts/check-install.sh "git+file://$PWD"     # from any source that npm takes
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

source=${1:-$folder/$(cd "$checkout" && npm pack --silent --pack-destination "$folder" | tail -n 1)}
mkdir "$folder/lab"
cd "$folder/lab"
echo '{ "private": true }' >package.json
npm install --no-audit --no-fund "$source"

export TARE_HOME=$folder/home PATH=$PWD/node_modules/.bin:$PATH
package=node_modules/tare-lab

SECONDS=0
tare demo --out demo --report demo.html
echo "The demo took $SECONDS s."
test -s demo.html
tare verify demo
tare notebook drift demo -o drift.html
tare plan $package/protocols/scenarios.yaml >/dev/null
test -s $package/probes/mlx_gemm.py
test -s $package/schema/protocol.schema.json

echo 'Without the embedded engine, the demo must say why, and the rest must work.'
rm -rf node_modules/node-llama-cpp node_modules/@node-llama-cpp
status=0
tare demo --out never 2>refusal.txt || status=$?
test $status -ne 0
grep node-llama-cpp refusal.txt
tare report demo -o again.html
node --input-type=module --eval '
  import { analyze } from "tare-lab"
  const { comparisons } = await analyze("demo")
  if (!(comparisons[0].ratio > 0)) throw new Error("The library gave no ratio.")'
echo 'The installed package works.'
