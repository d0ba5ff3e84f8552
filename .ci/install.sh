#!/usr/bin/env bash
# Installs peglab from its packaged crates and from git, and runs each in an empty folder. That shows
# that all the files are there, for which an unoptimised build is enough. The argument is a scratch
# folder, with the project committed in its `repository`.
set -euo pipefail
cd "$(dirname "$0")/.."
place=$1/packages
target=${CARGO_TARGET_DIR:-$PWD/target}

install_and_run() { # a name, then where `cargo install` finds peglab
  local own=$place/$1
  cargo install --locked --debug --config profile.dev.opt-level=0 \
    --config profile.dev.package.peglab-engine.opt-level=0 "${@:2}" --root "$own/root" --target-dir "$target"
  mkdir "$own/empty"
  (cd "$own/empty" && "$own/root/bin/peglab" run keltch >/dev/null)
  cmp "$own/empty/results/keltch/starts.csv" results/keltch/starts.csv
  test -s "$own/empty/results/keltch/sweep.png"
}

cargo package --locked --no-verify --allow-dirty --package peglab-engine --package peglab
for name in peglab peglab-engine; do
  mkdir -p "$place/$name"
  tar -xzf "$target/package/$name"-[0-9]*.crate --strip-components 1 -C "$place/$name"
done
# The packaged engine stands in for the published one, in the lock file too.
engine=(--config "patch.crates-io.peglab-engine.path='$place/peglab-engine'")
cargo update --quiet --workspace --manifest-path "$place/peglab/Cargo.toml" "${engine[@]}"
install_and_run crate --path "$place/peglab" "${engine[@]}"

install_and_run git --git "file://$1/repository"
