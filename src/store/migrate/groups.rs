//! Shards of format 1, whose games are not summed in groups.

use peglab_engine::sample::GroupSums;

/// Adds the `next` groups to those of a row's first so many `games`, unless these have a gap. The
/// merge plays the games from the gap on again.
pub fn append_groups(groups: &mut GroupSums, games: u64, next: &GroupSums) {
    if groups.games() >= GroupSums::part_of(0..games).end {
        groups.add(next);
    }
}
