#!/usr/bin/env bash
# Installs peglab from its packaged crates, and runs it in an empty folder. That shows that all the
# files are there, for which an unoptimised build is enough. The argument is a scratch folder.
set -euo pipefail
cd "$(dirname "$0")/.."
place=$1/packages
target=${CARGO_TARGET_DIR:-$PWD/target}

cargo package --locked --no-verify --allow-dirty --package peglab-engine --package peglab
for name in peglab peglab-engine; do
  mkdir -p "$place/$name"
  tar -xzf "$target/package/$name"-[0-9]*.crate --strip-components 1 -C "$place/$name"
done
# The packaged engine stands in for the published one, in the lock file too.
engine=(--config "patch.crates-io.peglab-engine.path='$place/peglab-engine'")
cargo update --quiet --workspace --manifest-path "$place/peglab/Cargo.toml" "${engine[@]}"
cargo install --locked --debug --path "$place/peglab" "${engine[@]}" --root "$place/root" --target-dir "$target" \
  --config profile.dev.opt-level=0 --config profile.dev.package.peglab-engine.opt-level=0

mkdir "$place/empty"
(cd "$place/empty" && "$place/root/bin/peglab" run keltch >/dev/null)
cmp "$place/empty/results/keltch/starts.csv" results/keltch/starts.csv
test -s "$place/empty/results/keltch/sweep.png"
