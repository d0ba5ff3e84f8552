//! The patches of a board whose patterns of pegs the guide looks up.

use crate::game::{Board, Group, Hole, Position, Symmetry, Window, Windows};

/// A patch has at most so many holes: three by three on a square lattice.
const MOST_HOLES: usize = 9;

/// A window around each hole. Those that are images of each other share their entries, and so
/// learn together. Stored guides depend on the order of the windows and of their holes.
pub fn windows(board: &Board, symmetries: &Group) -> Windows {
    let patches: Vec<Position> = board.holes().map(|hole| patch(board, hole)).collect();
    let mut windows = Vec::new();
    let mut taken: Vec<Position> = Vec::new();
    let mut entries = 0;
    for &patch in &patches {
        let covers = |&other: &Position| other != patch && patch.without(other).is_empty();
        if patches.iter().any(covers) || taken.contains(&patch) {
            continue;
        }
        let image = |symmetry: &Symmetry| patch.holes().map(|h| symmetry.of_hole(h)).collect();
        let images: Vec<Vec<Hole>> = symmetries.members().iter().map(image).collect();
        for holes in images {
            let covered = holes.iter().copied().collect();
            if !taken.contains(&covered) {
                taken.push(covered);
                windows.push(Window {
                    bits: holes.into_iter().map(Position::only).collect(),
                    first: entries,
                });
            }
        }
        entries += 1 << patch.pegs();
    }
    Windows::new(board, &windows)
}

/// The holes nearest to `centre`. Those equally far are all in or all out, so that the image of a
/// patch is a patch.
fn patch(board: &Board, centre: Hole) -> Position {
    let distance = |hole| board.squared_distance(hole, Position::only(centre));
    let mut distances: Vec<f64> = board.holes().map(distance).collect();
    distances.sort_by(f64::total_cmp);
    let too_far = distances.get(MOST_HOLES).copied().unwrap_or(f64::INFINITY);
    let near = board.holes().filter(|&hole| distance(hole) < too_far);
    near.collect()
}
