//! Looking positions up in the tables.
//!
//! Entries are whole numbers, so a sum is the same in any order and on any processor, and a position
//! ties exactly with its images.

use std::sync::Arc;

use crate::game::{Board, Position, Symmetry, Window, Windows};
use crate::policy::{Turn, each_turn, weigh_highest};

/// Where the windows lie, and how the game is cut into stages that have a table each.
pub struct Layout {
    pub board: Board,
    /// Shape after shape, each with equally many images.
    pub list: Vec<Window>,
    pub stages: usize,
    pub(super) windows: Windows,
    /// By line, the windows whose patterns a jump along it changes.
    changes: Vec<Vec<Change>>,
    stage_by_pegs: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Change {
    window: u8,
    flips: u16,
}

/// A layout with its entries: the value function of a model.
#[derive(Clone)]
pub struct PatternTables {
    pub layout: Arc<Layout>,
    /// The table of each stage, from that of the fewest pegs.
    pub entries: Vec<i8>,
}

/// What each window sees of one position.
pub(super) struct Sights([Sight; Layout::MOST_WINDOWS]);

#[derive(Clone, Copy, Default)]
struct Sight {
    place: u32,
    entry: i32,
}

impl Default for Sights {
    fn default() -> Self {
        Self([Sight::default(); Layout::MOST_WINDOWS])
    }
}

impl Layout {
    /// A `Change` numbers them in a byte.
    pub const MOST_WINDOWS: usize = 256;

    /// All windows must have equally many bits, and a first entry whose lowest so many bits are 0.
    pub(crate) fn new(board: &Board, list: Vec<Window>, stages: usize) -> Self {
        let changes_along = |line| {
            let holes = board.lines().after(line, Position::EMPTY);
            let changes = list.iter().zip(0..=u8::MAX).map(|(window, index)| Change {
                window: index,
                flips: window.pattern(holes),
            });
            changes.filter(|change| change.flips != 0).collect()
        };
        let stage = |pegs| pegs * stages / (board.size() + 1);
        Self {
            board: board.clone(),
            stages,
            windows: Windows::new(board, &list),
            changes: (0..board.lines().count()).map(changes_along).collect(),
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
        own.sort();
        images.sort();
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
    ///
    /// The position itself is looked up in its children's table, and each child then costs only the
    /// windows that its jump touches.
    #[inline(always)]
    pub(super) fn each_child(
        &self,
        position: Position,
        sights: &mut Sights,
        mut visit: impl FnMut(usize, i32),
    ) {
        let layout = &*self.layout;
        let table = self.table(position.pegs().saturating_sub(1));
        let mut own_sum = 0;
        let mut window = 0;
        layout.windows.each_entry(position, |place| {
            let entry = i32::from(table[place]);
            let place = place as u32;
            sights.0[window % Layout::MOST_WINDOWS] = Sight { place, entry };
            own_sum += entry;
            window += 1;
        });
        for jump in layout.board.lines().legal(position) {
            let line = jump / 2;
            let mut sum = own_sum;
            for change in &layout.changes[line] {
                let before = sights.0[usize::from(change.window)];
                let place = before.place ^ u32::from(change.flips);
                sum += i32::from(table[place as usize]) - before.entry;
            }
            visit(line, sum);
        }
    }

    /// Gives weight to the moves that lead to the highest sum.
    pub fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) {
        let mut sights = Sights::default();
        let mut sums = Vec::new();
        for (turn, weights) in each_turn(turns, weights) {
            if let [forced] = weights {
                *forced = 1.0;
                continue;
            }
            sums.clear();
            self.each_child(turn.position, &mut sights, |_, sum| sums.push(sum));
            weigh_highest(sums.iter().copied().map(f64::from), weights);
        }
    }
}
