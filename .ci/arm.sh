#!/usr/bin/env bash
# Runs the tests of the kernels, and of the games that a seed must give, on an emulated ARM
# processor. It needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user. The
# argument is a scratch folder.
set -euo pipefail
cd "$(dirname "$0")/.."
arm=aarch64-unknown-linux-gnu

if ! rustup target add $arm 2>/dev/null; then
  # conda-forge has this target for no later Rust.
  micromamba create --yes --quiet --prefix "$1/rust-arm" --channel conda-forge rust=1.94.0 rust-std-$arm
  export PATH=$1/rust-arm/bin:$PATH
fi
export CARGO_TARGET_DIR=$1/target-arm CARGO_INCREMENTAL=0
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"

# Optimising would take longer than it saves. Emulated code is then slow, so these tests are few.
tests=(
  game::board::tests::the_order_of_jumps_is_pinned
  game::board::tests::the_order_of_moves_is_pinned
  sample::pinned_tests::a_seed_gives_the_pinned_games_of_formulas
  sample::pinned_tests::a_seed_gives_the_pinned_games_of_rules
  sample::pinned_tests::a_seed_gives_the_pinned_games_of_tables_and_players
  sample::tests::every_method_sums_each_game_in_its_own_group
  sample::tests::replies_that_a_byte_cannot_hold_are_counted_rightly
)
cargo test --locked --ignore-rust-version --target $arm --package peglab-engine --lib \
  --config profile.dev.package.peglab-engine.opt-level=0 -- --exact "${tests[@]}" | tee "$1/arm.log"
if ! grep -q "ok. ${#tests[@]} passed" "$1/arm.log"; then
  echo "a test that .ci/arm.sh names is gone" >&2
  exit 1
fi
