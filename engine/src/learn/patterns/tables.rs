//! Looking positions up in the tables.
//!
//! Entries are whole numbers, so a sum is the same in any order and on any processor, and a position
//! ties exactly with its images.

use std::sync::Arc;

use crate::game::{Board, Position, Symmetry, Window, Windows};
use crate::policy::{Turn, each_turn};

/// The look-ups in one turn of the innermost loop.
const UNROLLED: usize = 8;

/// Where the windows lie, and how the game is cut into stages that have a table each.
pub struct Layout {
    pub board: Board,
    /// Shape after shape, each with equally many images.
    pub list: Vec<Window>,
    pub stages: usize,
    windows: Windows,
    /// By line and window, the bits of the pattern that a jump along the line flips.
    flips: Vec<Vec<u32>>,
    stage_by_pegs: Vec<usize>,
}

/// A layout with its entries: the value function of a model.
#[derive(Clone)]
pub struct PatternTables {
    pub layout: Arc<Layout>,
    /// The table of each stage, from that of the fewest pegs.
    pub entries: Vec<i8>,
}

/// Room for the place of each window's entry in a table.
pub(super) struct Places([u32; Layout::MOST_WINDOWS]);

impl Default for Places {
    fn default() -> Self {
        Self([0; Layout::MOST_WINDOWS])
    }
}

impl Places {
    #[inline(always)]
    pub fn of(&mut self, position: Position, layout: &Layout) -> &[u32] {
        let mut count = 0;
        layout.windows.each_entry(position, |place| {
            self.0[count] = place as u32;
            count += 1;
        });
        &self.0[..count]
    }
}

impl Layout {
    pub const MOST_WINDOWS: usize = 256;

    /// All windows must have equally many bits, and a first entry whose lowest so many bits are 0.
    pub(crate) fn new(board: &Board, list: Vec<Window>, stages: usize) -> Self {
        let flips_along = |line| {
            let holes = board.lines().after(line, Position::EMPTY);
            list.iter()
                .map(|window| window.pattern(holes).into())
                .collect()
        };
        let stage = |pegs| pegs * stages / (board.size() + 1);
        Self {
            board: board.clone(),
            stages,
            windows: Windows::new(board, &list),
            flips: (0..board.lines().count()).map(flips_along).collect(),
            stage_by_pegs: (0..=board.size()).map(stage).collect(),
            list,
        }
    }

    /// The entries of one stage.
    pub fn table_length(&self) -> usize {
        self.windows.entries
    }

    #[inline(always)]
    pub(super) fn stage(&self, pegs: usize) -> usize {
        // Only a position of another board can have more pegs than holes.
        self.stage_by_pegs[pegs.min(self.stage_by_pegs.len() - 1)]
    }

    /// Whether every position has the same sum as its image, whatever the entries.
    pub fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        let mut own = self.list.clone();
        let mut images: Vec<Window> = own.iter().map(|window| window.image(symmetry)).collect();
        own.sort_unstable();
        images.sort_unstable();
        own == images
    }
}

impl PatternTables {
    #[inline(always)]
    fn table(&self, pegs: usize) -> &[i8] {
        let length = self.layout.table_length();
        &self.entries[self.layout.stage(pegs) * length..][..length]
    }

    pub fn sum(&self, position: Position) -> i32 {
        let table = self.table(position.pegs());
        let mut sum = 0;
        let add = |place: usize| sum += i32::from(table[place]);
        self.layout.windows.each_entry(position, add);
        sum
    }

    /// Tells `visit` the line of each legal move, and the sum of the position after it.
    #[inline(always)]
    pub(super) fn each_child(
        &self,
        position: Position,
        places: &mut Places,
        mut visit: impl FnMut(usize, i32),
    ) {
        let layout = &*self.layout;
        let table = self.table(position.pegs().saturating_sub(1));
        let entry = |place: u32, flips: u32| i32::from(table[(place ^ flips) as usize]);
        let (places, last_places) = places.of(position, layout).as_chunks::<UNROLLED>();
        // Skipping the windows that a jump leaves alone costs more than it saves on the English board.
        for jump in layout.board.lines().legal(position) {
            let line = jump / 2;
            let (flips, last_flips) = layout.flips[line].as_chunks::<UNROLLED>();
            let mut sum = 0;
            for (places, flips) in places.iter().zip(flips) {
                for window in 0..UNROLLED {
                    sum += entry(places[window], flips[window]);
                }
            }
            for (&place, &flips) in last_places.iter().zip(last_flips) {
                sum += entry(place, flips);
            }
            visit(line, sum);
        }
    }

    /// Gives weight to the moves that lead to the highest sum.
    pub fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) {
        let mut places = Places::default();
        let mut sums = Vec::new();
        for (turn, weights) in each_turn(turns, weights) {
            if let [forced] = weights {
                *forced = 1.0;
                continue;
            }
            sums.clear();
            let mut highest = i32::MIN;
            self.each_child(turn.position, &mut places, |_, sum| {
                highest = highest.max(sum);
                sums.push(sum);
            });
            for (weight, &sum) in weights.iter_mut().zip(&sums) {
                *weight = f64::from(sum == highest);
            }
        }
    }
}
