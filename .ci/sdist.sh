#!/usr/bin/env bash
# Builds Python's source distribution, and checks without compiling that it has all that a build needs.
# The arguments are a scratch folder and the `maturin` program.
set -euo pipefail
cd "$(dirname "$0")/.."
place=$1/sdist

"$2" sdist --out "$place"
mkdir "$place/unpacked"
tar -xzf "$place"/peglab-*.tar.gz --strip-components 1 -C "$place/unpacked"
# Unlike `cargo metadata`, this fails as a build does if a manifest names a target that is missing.
cargo fetch --locked --manifest-path "$place/unpacked/python/Cargo.toml"

# The crates embed no file from outside these folders.
find src engine/src experiments python/src python/peglab -type f ! -name '*.pyc' ! -name '*.so' |
  while read -r file; do
    cmp "$file" "$place/unpacked/$file"
  done
