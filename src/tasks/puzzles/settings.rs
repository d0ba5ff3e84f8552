//! The settings of a set of puzzles. `docs/puzzles.md` explains each.

use std::ops::RangeInclusive;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::game::Board;
use peglab_engine::input;
use peglab_engine::puzzles::{Order, sizes_on};

use crate::settings::{Declared, Key, Options, Outline, Seeds, Settled, shared};

const USUAL_SIZES: RangeInclusive<usize> = 8..=14;

#[derive(Clone)]
pub struct Settings {
    /// Without any, they depend on the board.
    sizes: Option<RangeInclusive<usize>>,
    /// For each board and goal.
    pub count: usize,
    is_unique: bool,
    seeds: Seeds,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sizes: None,
            count: 50,
            is_unique: false,
            seeds: Seeds::default(),
        }
    }
}

impl Settings {
    /// What they ask of `board`.
    pub fn order(&self, board: &Board) -> Result<Order> {
        let usual = if board.size() > *USUAL_SIZES.start() {
            USUAL_SIZES
        } else {
            2..=*USUAL_SIZES.end()
        };
        Ok(Order {
            sizes: sizes_on(board, self.sizes.as_ref().unwrap_or(&usual))?,
            count: self.count,
            is_unique: self.is_unique,
            seed: self.seeds.0[0],
        })
    }
}

impl Declared for Settings {
    const KIND: &'static str = "puzzles";

    fn keys(&mut self) -> Vec<Key<'_>> {
        vec![
            Key::one("size", &mut self.sizes, parse_sizes).flag(
                "N",
                "The pegs of each puzzle: a number, or a range [default: 8..14, or what fits the board]",
            ),
            Key::count("count", &mut self.count, 1..=bounds::ROWS as u64)
                .flag("N", "How many to make, for each board and goal"),
            Key::yes_or_no("unique", &mut self.is_unique)
                .flag("", "Keep only puzzles with one solution, in whatever order of its jumps"),
            shared::seeds(&mut self.seeds).flag("N", "The seed"),
        ]
    }
}

impl Settled for Settings {
    fn settle(&mut self, _: &Options) -> Result<()> {
        if self.seeds.0.len() > 1 {
            return Err(Error::input("a set of puzzles takes one seed")
                .help("for more puzzles, raise `count`"));
        }
        Ok(())
    }

    fn outline(&self) -> Outline {
        Outline::without_policies(0, &self.seeds)
    }
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<usize>> {
    let pegs = input::whole_range("size", text, 2..=bounds::PUZZLE_PEGS as u64)?;
    Ok(*pegs.start() as usize..=*pegs.end() as usize)
}
