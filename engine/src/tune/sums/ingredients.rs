//! The features that a sum may have, and a sum of them.

use smallvec::SmallVec;

use crate::error::Result;
use crate::formula::{Candidate, Feature, Formula, Operator};
use crate::game::{Board, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Mover, Rubric, State};
use crate::sorting::SharedSort;
use crate::spec::parse_policy;
use crate::tune::course::Course;

/// The features of the whole board, each with its cost in a race, where a move costs 4 without any.
/// `pegs` is the same after any move, and nobody could count `purges` at the table.
const BOARD_WIDE: [(&str, u64); 29] = [
    ("moves", 2),
    ("isolated", 2),
    ("pairs", 1),
    ("groups", 12),
    ("corners", 0),
    ("edges", 0),
    ("interior", 0),
    ("spread", 1),
    ("distance(centre)", 0),
    ("towards(centre)", 0),
    ("distance(goal)", 0),
    ("towards(goal)", 0),
    ("asymmetry", 6),
    ("sax", 2),
    ("same_peg", 1),
    ("from_last", 2),
    (r#"shape("o.o")"#, 4),
    (r#"shape("ooo")"#, 4),
    (r#"shape(".o.")"#, 4),
    (r#"shape("oo/o")"#, 6),
    (r#"shape("o/oo")"#, 6),
    (r#"shape("oo/oo")"#, 4),
    (r#"shape("o./.o")"#, 4),
    (r#"shape("oo.o")"#, 6),
    (r#"shape("o..o")"#, 4),
    (r#"shape("o.#")"#, 2),
    (r#"shape("oo#")"#, 2),
    (r#"shape(".o#")"#, 2),
    (ONLY_IN_SMALL_GAMES, 0),
];
/// A race would spend most of its time on this.
const ONLY_IN_SMALL_GAMES: &str = "chain";
/// The features of any set of holes, and those of the sets that have names.
const LOCAL: [&str; 4] = ["count", "into", "out_of", "over"];
const REGIONAL: [&str; 2] = ["distance", "towards"];
const REGIONS: [&str; 3] = ["corners", "edges", "interior"];
/// Features are compared in random games: so many, or as many as have so many positions.
const SAMPLE_GAMES: u64 = 64;
const SAMPLE_POSITIONS: usize = 200;

pub struct Ingredient {
    text: String,
    /// By course, since the goal may differ. Each is one feature.
    formulas: Vec<Formula>,
    cost: u64,
    uses_last_move: bool,
}

pub struct Ingredients {
    /// Those of the whole board come first.
    all: Vec<Ingredient>,
    pub board_wide: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// An index among the [`Ingredients`].
    pub ingredient: u16,
    pub weight: i8,
}

/// Terms in the order of their ingredients, each of which comes once.
pub type Sum = SmallVec<[Term; 4]>;

impl Ingredient {
    /// `None` if the board lacks the feature, or if it cannot be scored as the others are.
    fn new(text: String, cost: u64, courses: &[Course<'_>]) -> Option<Self> {
        let mut formulas = Vec::new();
        let mut uses_last_move = false;
        for course in courses {
            let policy = parse_policy(&format!("maximize({text})"), course.problem).ok()?;
            let mover = Mover::of(&*policy, 1);
            let group = course.group();
            let is_symmetric = group.others().iter().all(|own| policy.has_symmetry(own));
            let fits = course.contest.is_small || mover.rubric(course.problem.board()).is_some();
            if !(is_symmetric && fits) {
                return None;
            }
            formulas.push(mover.recipe?.criteria.first()?.clone());
            uses_last_move |= policy.uses_last_move();
        }
        Some(Self {
            text,
            formulas,
            cost,
            uses_last_move,
        })
    }

    fn feature(&self, course: usize) -> &Feature {
        match &self.formulas[course] {
            Formula::Feature { feature, .. } => feature,
            _ => unreachable!("an ingredient is one feature"),
        }
    }

    /// For each legal move, how much more it measures than the first. A point is 1 / holes, in which
    /// those differences are whole, even for `spread`.
    pub fn points(&self, course: usize, board: &Board, state: State) -> SmallVec<[i32; 16]> {
        let feature = self.feature(course);
        let candidate = |jump| Candidate::new(state.position, state.landing(), jump);
        let moves = board.moves(state.position);
        let measures: SmallVec<[i64; 16]> = moves
            .map(|jump| feature.measure(board, candidate(jump)))
            .collect();
        let in_points = |own: &i64| (own - measures[0]) * board.size() as i64 / feature.divisor();
        measures.iter().map(|own| in_points(own) as i32).collect()
    }

    /// Numbers that are the same for two features that rank all moves alike or in reverse, by the same
    /// margins: its points for each jump if that alone decides them, and else in the `samples`.
    fn signature(&self, board: &Board, samples: &[Vec<State>]) -> Vec<i32> {
        let mut points = Vec::new();
        for (course, states) in samples.iter().enumerate() {
            if let Some(constants) = self.feature(course).jump_constants(board) {
                let in_points = |own: &f64| (own * board.size() as f64).round() as i32;
                points.extend(constants.iter().map(in_points));
            } else {
                points.extend(
                    states
                        .iter()
                        .flat_map(|&own| self.points(course, board, own)),
                );
            }
        }
        let sign = points
            .iter()
            .find(|&&own| own != 0)
            .map_or(0, |own| own.signum());
        points.iter().map(|own| own * sign).collect()
    }
}

impl Ingredients {
    /// Leaves out a feature that tells no moves apart, or is there under another name.
    pub fn of(courses: &[Course<'_>], limits: &Limits) -> Result<Self> {
        let board = courses[0].problem.board();
        let is_small = courses[0].contest.is_small;
        let positions = SAMPLE_POSITIONS.div_ceil(courses.len());
        let samples = courses.iter().map(|own| sample(own.problem, positions));
        let samples: Vec<Vec<State>> = samples.collect();
        let board_wide = BOARD_WIDE.map(|(text, cost)| (text.to_string(), cost));
        let local = local_features(board).into_iter().map(|text| (text, 0));

        let mut ingredients = Self {
            all: Vec::new(),
            board_wide: 0,
        };
        let mut signatures = Vec::new();
        for (index, (text, cost)) in board_wide.into_iter().chain(local).enumerate() {
            limits.progress.check_running()?;
            if text == ONLY_IN_SMALL_GAMES && !is_small {
                continue;
            }
            let Some(ingredient) = Ingredient::new(text, cost, courses) else {
                continue;
            };
            let signature = ingredient.signature(board, &samples);
            let tells_apart = signature.iter().any(|&points| points != 0);
            // Even a game with no choice needs some rule.
            if signatures.is_empty() || (tells_apart && !signatures.contains(&signature)) {
                signatures.push(signature);
                ingredients.all.push(ingredient);
                ingredients.board_wide += usize::from(index < BOARD_WIDE.len());
            }
        }
        Ok(ingredients)
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Ingredient> {
        self.all.iter()
    }

    fn of_term(&self, term: &Term) -> &Ingredient {
        &self.all[usize::from(term.ingredient)]
    }

    pub fn uses_last_move(&self, sum: &Sum) -> bool {
        sum.iter().any(|term| self.of_term(term).uses_last_move)
    }

    /// What the features of `sum` add to the cost of a move in a race.
    pub fn cost(&self, sum: &Sum) -> u64 {
        sum.iter().map(|term| self.of_term(term).cost).sum()
    }

    /// `sum`, compiled for the course with this index.
    pub fn rubric(&self, sum: &Sum, course: usize, board: &Board) -> Result<Rubric> {
        let products = sum.iter().map(|term| {
            let feature = self.of_term(term).formulas[course].clone();
            Formula::Number(term.weight.into()).then(Operator::Multiply, feature)
        });
        let formula = products.reduce(|sum, product| sum.then(Operator::Add, product));
        Rubric::new(board, formula.as_slice().to_vec(), 1, 0.0)
    }

    /// `sum` in the policy notation, with no minus sign to begin with.
    pub fn policy(&self, sum: &Sum) -> String {
        let is_minimized = sum.iter().all(|term| term.weight < 0);
        let is_subtracted = |term: &Term| term.weight < 0 && !is_minimized;
        let mut terms = sum.clone();
        terms.order_by_key(is_subtracted);

        let mut formula = String::new();
        for term in &terms {
            if !formula.is_empty() {
                formula.push_str(if is_subtracted(term) { " - " } else { " + " });
            }
            if term.weight.abs() > 1 {
                formula.push_str(&format!("{} * ", term.weight.abs()));
            }
            formula.push_str(&self.of_term(term).text);
        }
        let name = if is_minimized { "minimize" } else { "maximize" };
        format!("{name}({formula})")
    }
}

/// Those of the regions, and of each hole with its images.
fn local_features(board: &Board) -> Vec<String> {
    let mut sets = REGIONS.map(String::from).to_vec();
    for hole in board.holes() {
        let images = board.orbit(hole);
        if images.holes().next() == Some(hole) {
            sets.push(images.to_string());
        }
    }
    let mut features = Vec::new();
    for name in LOCAL {
        features.extend(sets.iter().map(|set| format!("{name}({set})")));
    }
    for name in REGIONAL {
        features.extend(REGIONS.map(|set| format!("{name}({set})")));
    }
    features
}

/// The positions of a few random games, until there are about so many.
fn sample(problem: &Problem, positions: usize) -> Vec<State> {
    let mut states = Vec::new();
    for game in 0..SAMPLE_GAMES {
        let mut dice = Dice::new(0, game);
        let mut state = State {
            position: problem.start(),
            last_move: problem.last_move(),
        };
        loop {
            let moves: Vec<_> = problem.board().moves(state.position).collect();
            let Some(&jump) = moves.get(dice.below(moves.len())) else {
                break;
            };
            states.push(state);
            state = state.after(jump);
        }
        if states.len() >= positions {
            break;
        }
    }
    states
}
