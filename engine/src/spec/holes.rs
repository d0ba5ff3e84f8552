//! The holes on one board that some [`Item`]s stand for.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use super::cursor::Token;
use super::items::{BuiltIn, Item, Meaning, parse_list};
use super::sets::{NamedSet, Sets};
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Board, Hole, Notation, Position, Problem};
use crate::input::{self, fold, quote, unknown};
use crate::sorting::SharedSort;

/// How each set that every board has is written, and what it holds.
pub const BUILT_IN_SETS: [[&str; 2]; 8] = [
    ["corners", "the holes that cannot be jumped over"],
    ["edges", "those that are neither corner nor interior"],
    ["interior", "those that have every neighbour"],
    ["row(N)", "those in row N, counting from 1 at the top"],
    ["column(LETTER)", "those whose names have that letter"],
    [
        "like(HOLE)",
        "the hole, and its images under the symmetries",
    ],
    ["start", "the holes that began empty"],
    ["goal", "the goal, or every hole if that is `any`"],
];

const LIST_THEM: &str = "list the holes by their numbers, as in 1..4";

/// Holes on one board. They print as a `spec` gives them: built-in sets by name, then other holes.
#[derive(Default)]
pub struct HoleSet {
    built_in: BTreeSet<BuiltIn>,
    listed: BTreeSet<Hole>,
}

impl Item {
    /// The places from its first word to its last, where `place` reads one.
    fn places(&self, place: impl Fn(&str) -> Result<usize>) -> Result<RangeInclusive<usize>> {
        let last = self.last.as_ref().unwrap_or(&self.first);
        let read = |word: &Token| place(&word.text).map_err(|error| error.at(word.span.clone()));
        let places = read(&self.first)?..=read(last)?;
        if places.is_empty() {
            let fix = format!("write `{}..{}`", last.text, self.first.text);
            return Err(Error::input("this range runs backwards").help(fix));
        }
        Ok(places)
    }

    fn holes(
        &self,
        board: &Board,
        notation: Notation,
    ) -> Result<impl Iterator<Item = Hole> + use<>> {
        let indices = self.places(|word| {
            // `c1..c7` would look like a column, and hold most of the board.
            if self.last.is_some() && word.starts_with(char::is_alphabetic) {
                return Err(Error::input("a range of holes goes by their numbers")
                    .help("write it as 1..3, or use row(N) or column(LETTER)"));
            }
            Ok(notation.hole(board, word)?.index())
        })?;
        Ok(indices.map(Hole::at))
    }
}

impl BuiltIn {
    fn holes(&self, problem: &Problem) -> Position {
        let board = problem.board();
        let all = board.holes();
        match self {
            Self::Corners => board.corners(),
            Self::Edges => board.edges(),
            Self::Interior => board.interior(),
            Self::Row(row) => all.filter(|&hole| row_of(board, hole) == *row).collect(),
            Self::Column(letters) => all
                .filter(|&hole| column_of(board, hole) == *letters)
                .collect(),
            Self::Like(hole) => board.orbit(*hole),
            Self::Start => problem.first_vacancies(),
            Self::Goal => problem.goal_holes(),
        }
    }
}

impl HoleSet {
    pub fn new(board: &Board, sets: &Sets, items: &[Item]) -> Result<Self> {
        let mut gatherer = Gatherer {
            board,
            sets,
            open: Vec::new(),
            done: BTreeSet::new(),
            found: Self::default(),
        };
        gatherer.add_all(items)?;
        Ok(gatherer.found)
    }

    pub fn holes(&self, problem: &Problem) -> Position {
        self.holes_with(problem, |_| true)
    }

    /// Those that it has whatever the start and the goal.
    pub fn fixed_holes(&self, problem: &Problem) -> Position {
        self.holes_with(problem, |set| {
            !matches!(set, BuiltIn::Start | BuiltIn::Goal)
        })
    }

    pub fn names(&self, set: &BuiltIn) -> bool {
        self.built_in.contains(set)
    }

    /// The listed holes, and those of the built-in sets that it `takes`.
    fn holes_with(&self, problem: &Problem, takes: fn(&BuiltIn) -> bool) -> Position {
        let listed = self.listed.iter().copied().collect();
        let built_in = self.built_in.iter().filter(|set| takes(set));
        built_in
            .map(|set| set.holes(problem))
            .fold(listed, Position::union)
    }
}

/// Collects the holes of some items, and of the sets that they name.
struct Gatherer<'a> {
    board: &'a Board,
    sets: &'a Sets,
    /// The names of the sets that are being read, the outermost first.
    open: Vec<&'a str>,
    /// Those of the sets whose holes have been added. None is read twice, however often it is named.
    done: BTreeSet<&'a str>,
    found: HoleSet,
}

impl<'a> Gatherer<'a> {
    fn add_all(&mut self, items: &[Item]) -> Result<()> {
        for item in items {
            self.add(item).map_err(|error| error.at(item.span()))?;
        }
        Ok(())
    }

    fn add(&mut self, item: &Item) -> Result<()> {
        let board = self.board;
        let notation = self.sets.notation;
        let built_in = &mut self.found.built_in;
        match item.meaning {
            Meaning::Plain if item.last.is_none() => return self.add_word(&item.first.text),
            Meaning::Plain => self.found.listed.extend(item.holes(board, notation)?),
            Meaning::Like => built_in.extend(item.holes(board, notation)?.map(BuiltIn::Like)),
            Meaning::Row => built_in.extend(rows(board, item)?.map(BuiltIn::Row)),
            Meaning::Column => {
                built_in.extend(columns(board, item)?.into_iter().map(BuiltIn::Column))
            }
        }
        Ok(())
    }

    fn add_word(&mut self, word: &str) -> Result<()> {
        if let Some(set) = BuiltIn::named(word) {
            self.found.built_in.insert(set);
            return Ok(());
        }
        match (
            self.sets.get(word),
            self.sets.notation.hole(self.board, word),
        ) {
            (None, Ok(hole)) => {
                self.found.listed.insert(hole);
                Ok(())
            }
            (Some(set), Err(_)) => self.add_set(set),
            (Some(set), Ok(hole)) => {
                let board = self.board.name();
                let message = format!(
                    "{} is already the name of hole {hole} on {board}",
                    quote(word)
                );
                Err(set
                    .name
                    .blame(Error::input(message).help("give the set another name")))
            }
            (None, Err(error)) if looks_like_a_hole(word) => Err(error),
            (None, Err(_)) => Err(self.unknown_set(word)),
        }
    }

    fn add_set(&mut self, set: &'a NamedSet) -> Result<()> {
        let name = set.name.text();
        if self.open.contains(&name) {
            let circle = self.open.join(" names ");
            return Err(
                Error::input(format!("the set {} is made of itself", quote(name))).help(format!(
                    "{circle} names {name}; list the holes of one of them"
                )),
            );
        }
        if self.open.len() >= bounds::NESTING {
            return Err(Error::input("these sets are nested too deeply")
                .help(format!("the limit is {} levels", bounds::NESTING)));
        }
        if !self.done.insert(name) {
            return Ok(());
        }
        self.open.push(name);
        for part in &set.parts {
            part.parse(|text| self.add_all(&parse_list(text)?))?;
        }
        self.open.pop();
        Ok(())
    }

    fn unknown_set(&self, word: &str) -> Error {
        let built_in = BUILT_IN_SETS.iter().map(|[usage, _]| *usage);
        let error = unknown("hole or set", word, built_in.chain(self.sets.names()));
        match fold(word).as_str() {
            "and" | "or" => error.help("join holes and sets with commas"),
            "not" => error.help("put `not` before the feature, as in `not into(corners)`"),
            _ => error.or("name it under `[sets]` in an experiment file"),
        }
    }
}

/// Whether `word` is a number, a name such as `d4`, or the centre.
fn looks_like_a_hole(word: &str) -> bool {
    let letters = word.find(|c: char| c.is_ascii_digit());
    letters.is_some_and(|letters| letters <= 2)
        || ["centre", "center"].contains(&fold(word).as_str())
}

fn row_of(board: &Board, hole: Hole) -> usize {
    board.row(hole) as usize + 1
}

fn column_of(board: &Board, hole: Hole) -> String {
    let name = board.hole_name(hole);
    name.trim_end_matches(|c: char| c.is_ascii_digit())
        .to_string()
}

fn rows(board: &Board, item: &Item) -> Result<RangeInclusive<usize>> {
    board.lattice_for("the set `row`", LIST_THEM)?;
    let last = board.holes().map(|hole| row_of(board, hole)).max();
    let last = last.unwrap_or(1) as u64;
    item.places(|word| match input::count("row", word, 1..=last) {
        Ok(row) => Ok(row as usize),
        Err(_) => Err(
            Error::input(format!("{} has no row {}", board.name(), quote(word)))
                .help(format!("its rows are 1 to {last}, from the top")),
        ),
    })
}

fn columns(board: &Board, item: &Item) -> Result<Vec<String>> {
    board.lattice_for("the set `column`", LIST_THEM)?;
    let mut all: Vec<String> = board.holes().map(|hole| column_of(board, hole)).collect();
    all.order_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    all.dedup();
    let places = item.places(|word| {
        let place = all.iter().position(|letters| *letters == fold(word));
        place.ok_or_else(|| {
            Error::input(format!("{} has no column {}", board.name(), quote(word)))
                .help(format!("its columns are {}", all.join(", ")))
        })
    })?;
    Ok(all[places].to_vec())
}

impl Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Corners => f.write_str("corners"),
            Self::Edges => f.write_str("edges"),
            Self::Interior => f.write_str("interior"),
            Self::Row(row) => write!(f, "row({row})"),
            Self::Column(letters) => write!(f, "column({letters})"),
            Self::Like(hole) => write!(f, "like({hole})"),
            Self::Start => f.write_str("start"),
            Self::Goal => f.write_str("goal"),
        }
    }
}

impl Display for HoleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items: Vec<String> = self.built_in.iter().map(BuiltIn::to_string).collect();
        items.extend(self.listed.iter().map(Hole::to_string));
        f.write_str(&items.join(", "))
    }
}
