//! Holes and jumps, as the page reads them.

use peglab::{Hole, Jump};
use serde_json::{Value, json};

pub fn numbers(holes: impl Iterator<Item = Hole>) -> Value {
    holes.map(Hole::number).collect()
}

/// Its three holes, and whether it takes all three to name it, as it may on a graph.
pub fn jump(jump: Jump) -> Value {
    let has_twin = jump.onward().count() > 1;
    json!([
        jump.from.number(),
        jump.over.number(),
        jump.to.number(),
        has_twin
    ])
}

pub fn jumps(all: &[Jump]) -> Value {
    all.iter().copied().map(jump).collect()
}
