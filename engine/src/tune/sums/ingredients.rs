//! The features that a sum may have, and a sum of them.

use smallvec::SmallVec;

use super::measures::{CHAIN, MEASURED};
use crate::formula::{FEATURES, Feature, Subject};
use crate::game::{Board, Position};

/// The features of the whole board that are not [`MEASURED`]. `pegs` is the same after any move, and
/// nobody could count `purges` at the table.
const CONSTANT: [&str; 4] = ["corners", "edges", "interior", "spread"];
/// The features of a set of holes.
const LOCAL: [&str; 4] = ["count", "into", "out_of", "over"];

/// A feature, and what it adds to a move's points. A point is 1 / holes, in which `spread` is whole.
pub struct Ingredient {
    text: String,
    /// Its index in [`MEASURED`], if it is there.
    measured: Option<usize>,
    by_jump: Vec<i32>,
}

pub struct Ingredients {
    /// Those of the whole board come first.
    all: Vec<Ingredient>,
    pub board_wide: usize,
    points_per_unit: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// An index among the [`Ingredients`].
    pub ingredient: u16,
    pub weight: i8,
}

/// Terms in the order of their ingredients, each of which comes once.
pub type Sum = SmallVec<[Term; 4]>;

/// A sum, ready to score moves.
#[derive(Default)]
pub struct Points {
    pub by_jump: Vec<i32>,
    /// By [`MEASURED`] feature.
    pub weights: [i32; MEASURED.len()],
}

/// `None` if the board has no such feature.
fn feature_named(name: &str, board: &Board, holes: Position) -> Option<Feature> {
    let kind = FEATURES.iter().find(|kind| kind.name == name)?;
    kind.check(board).ok()?;
    Some((kind.build)(board, &Subject::of_holes(holes)))
}

impl Ingredients {
    pub fn of(board: &Board, has_chain: bool) -> Self {
        let mut ingredients = Self {
            all: Vec::new(),
            board_wide: 0,
            points_per_unit: board.size() as i32,
        };
        for (index, name) in MEASURED.into_iter().enumerate() {
            if index == CHAIN && !has_chain {
                continue;
            }
            ingredients.all.push(Ingredient {
                text: name.to_string(),
                measured: Some(index),
                by_jump: Vec::new(),
            });
        }
        for name in CONSTANT {
            if let Some(feature) = feature_named(name, board, Position::EMPTY) {
                ingredients.add(board, name.to_string(), &feature);
            }
        }
        ingredients.board_wide = ingredients.len();
        let sets = symmetric_sets(board);
        for name in LOCAL {
            for (set, holes) in &sets {
                if let Some(feature) = feature_named(name, board, *holes) {
                    ingredients.add(board, format!("{name}({set})"), &feature);
                }
            }
        }
        ingredients
    }

    /// Adds a constant of the jump, unless it tells no jumps apart or is there under another name.
    fn add(&mut self, board: &Board, text: String, feature: &Feature) {
        let constants = feature.jump_constants(board).unwrap_or_default();
        let in_points = |constant: f64| (constant * f64::from(self.points_per_unit)).round() as i32;
        let by_jump: Vec<i32> = constants.into_iter().map(in_points).collect();
        let opposite: Vec<i32> = by_jump.iter().map(|points| -points).collect();
        let is_same = |known: &Ingredient| known.by_jump == by_jump || known.by_jump == opposite;
        if by_jump != opposite && !self.all.iter().any(is_same) {
            self.all.push(Ingredient {
                text,
                measured: None,
                by_jump,
            });
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Makes `points` those of `sum`, on a board with so many `jumps`.
    pub fn set_points(&self, sum: &Sum, jumps: usize, points: &mut Points) {
        points.by_jump.clear();
        points.by_jump.resize(jumps, 0);
        points.weights.fill(0);
        for term in sum {
            let ingredient = &self.all[usize::from(term.ingredient)];
            let weight = i32::from(term.weight);
            if let Some(index) = ingredient.measured {
                points.weights[index] = weight * self.points_per_unit;
            }
            for (total, own) in points.by_jump.iter_mut().zip(&ingredient.by_jump) {
                *total += weight * own;
            }
        }
    }

    /// `sum` in the policy notation, with no minus sign to begin with.
    pub fn policy(&self, sum: &Sum) -> String {
        let is_minimized = sum.iter().all(|term| term.weight < 0);
        let is_subtracted = |term: &Term| term.weight < 0 && !is_minimized;
        let mut terms = sum.clone();
        terms.sort_by_key(is_subtracted);

        let mut formula = String::new();
        for term in &terms {
            if !formula.is_empty() {
                formula.push_str(if is_subtracted(term) { " - " } else { " + " });
            }
            if term.weight.abs() > 1 {
                formula.push_str(&format!("{} * ", term.weight.abs()));
            }
            formula.push_str(&self.all[usize::from(term.ingredient)].text);
        }
        let name = if is_minimized { "minimize" } else { "maximize" };
        format!("{name}({formula})")
    }
}

/// The corners, the edges, the interior, and each hole with its images, by name. A set may come twice.
fn symmetric_sets(board: &Board) -> Vec<(String, Position)> {
    let edges = board.complement(board.corners().union(board.interior()));
    let mut sets = vec![
        ("corners".to_string(), board.corners()),
        ("edges".to_string(), edges),
        ("interior".to_string(), board.interior()),
    ];
    for hole in board.holes() {
        let images = board.orbit(hole);
        sets.push((images.to_string(), images));
    }
    sets
}
