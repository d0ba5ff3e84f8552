//! Checking `lines` and `edges`, and finding the neighbours and the jumps that they give.

use std::collections::{BTreeMap, BTreeSet};

use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Hole, Jump, Position};

const RING: &str = "name each hole of a line once; only a ring repeats its first two holes at its \
                    end, as in [1, 2, 3, 4, 1, 2]";

/// A board without a lattice as it was given, with holes numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Any three holes in a row of a list allow a jump.
    Lines(Vec<Vec<usize>>),
    /// Any two edges that meet allow a jump.
    Edges(Vec<[usize; 2]>),
}

/// How the holes of a board are joined.
pub struct Network {
    pub neighbours: Vec<Position>,
    /// Each line of three holes as its jump towards the later hole, in the order of moves.
    pub lines: Vec<Jump>,
}

impl Listing {
    /// `lines` or `edges`, as a board file has it.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Lines(_) => "lines",
            Self::Edges(_) => "edges",
        }
    }

    /// The holes of each line or edge.
    pub fn lists(&self) -> Vec<&[usize]> {
        match self {
            Self::Lines(lines) => lines.iter().map(Vec::as_slice).collect(),
            Self::Edges(edges) => edges.iter().map(<[_; 2]>::as_slice).collect(),
        }
    }

    pub(in crate::game) fn network(&self) -> Result<Network> {
        let lists = self.lists();
        self.check_length(lists.len())?;
        for (index, list) in lists.iter().enumerate() {
            self.check_list(index + 1, list)?;
        }
        let mut neighbours = vec![Position::EMPTY; self.count_holes(&lists)?];
        for pair in lists.iter().flat_map(|list| list.windows(2)) {
            for (own, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                neighbours[own - 1] = neighbours[own - 1].union(Position::only(hole(other)));
            }
        }
        let triples = match self {
            Self::Lines(lines) => along_lines(lines)?,
            Self::Edges(_) => along_edges(&neighbours)?,
        };
        let lines = jumps_of(&triples);
        Ok(Network { neighbours, lines })
    }

    fn check_length(&self, length: usize) -> Result<()> {
        if (1..=bounds::LISTS).contains(&length) {
            return Ok(());
        }
        let key = self.key();
        let fix = format!(
            "list from 1 to {} {key}, each as the numbers of its holes",
            bounds::LISTS
        );
        Err(Error::input(format!("the board has {length} {key}")).help(fix))
    }

    /// Checks the line or edge that has this `number`, from 1.
    pub fn check_list(&self, number: usize, list: &[usize]) -> Result<()> {
        let noun = self.key().trim_end_matches('s');
        let refuse = |fault: &str, fix: &str| {
            Err(Error::input(format!("{noun} {number} of the board {fault}")).help(fix))
        };
        if list.is_empty() {
            return refuse("names no hole", "list its holes in order, or take it out");
        }
        let mut seen = Position::EMPTY;
        for &own in without_closure(list) {
            if own == 0 {
                return refuse("names hole 0", "holes count from 1, not from 0");
            }
            if own > bounds::HOLES {
                let fix = format!("a board has from 1 to {} holes", bounds::HOLES);
                return refuse(&format!("names hole {own}"), &fix);
            }
            if seen.has_peg(hole(own)) {
                return match self {
                    Self::Lines(_) => refuse(&format!("repeats hole {own}"), RING),
                    Self::Edges(_) => refuse(
                        &format!("joins hole {own} to itself"),
                        "an edge joins two different holes",
                    ),
                };
            }
            seen = seen.union(Position::only(hole(own)));
        }
        Ok(())
    }

    /// The highest number, if none below it is left out.
    fn count_holes(&self, lists: &[&[usize]]) -> Result<usize> {
        let numbers = || lists.iter().copied().flatten().copied();
        let named: Position = numbers().map(hole).collect();
        let highest = numbers().max().unwrap_or(1);
        let Some(missing) = Position::first_holes(highest).without(named).holes().next() else {
            return Ok(highest);
        };
        let key = self.key();
        let message = format!("the {key} name hole {highest}, but none names hole {missing}");
        Err(Error::input(message).help("number the holes from 1, without gaps"))
    }
}

fn hole(number: usize) -> Hole {
    Hole::at(number - 1)
}

/// `list` without the two holes that close it, if it is a ring of three holes or more.
fn without_closure(list: &[usize]) -> &[usize] {
    match list.split_last_chunk::<2>() {
        Some((ring, closure)) if ring.len() >= 3 && ring.starts_with(closure) => ring,
        _ => list,
    }
}

/// Lines of three holes, each as its middle, its earlier end and its later end.
type Triples = BTreeSet<[Hole; 3]>;

fn jumps_of(triples: &Triples) -> Vec<Jump> {
    let mut middles: BTreeMap<[Hole; 2], usize> = BTreeMap::new();
    for &[_, from, to] in triples {
        *middles.entry([from, to]).or_default() += 1;
    }
    let jump = |&[over, from, to]: &[Hole; 3]| Jump {
        from,
        over,
        to,
        has_twin: middles[&[from, to]] > 1,
    };
    triples.iter().map(jump).collect()
}

fn along_lines(lines: &[Vec<usize>]) -> Result<Triples> {
    if lines.len() > 1 && lines.iter().all(|line| line.len() == 2) {
        return Err(Error::input("no line has three holes, so no peg can jump")
            .help("if these pairs are those of a graph, give them as `edges`"));
    }
    let mut triples = Triples::new();
    for row in lines.iter().flat_map(|line| line.windows(3)) {
        let triple = [row[1], row[0].min(row[2]), row[0].max(row[2])];
        add(&mut triples, triple.map(hole))?;
    }
    Ok(triples)
}

fn along_edges(neighbours: &[Position]) -> Result<Triples> {
    let mut triples = Triples::new();
    for (middle, ends) in neighbours.iter().enumerate() {
        for earlier in ends.holes() {
            for later in ends.holes().filter(|&end| end > earlier) {
                add(&mut triples, [Hole::at(middle), earlier, later])?;
            }
        }
    }
    Ok(triples)
}

fn add(triples: &mut Triples, triple: [Hole; 3]) -> Result<()> {
    triples.insert(triple);
    if triples.len() <= bounds::LINES {
        return Ok(());
    }
    let fix = format!(
        "a board has up to {} lines of three holes; on a graph, any two edges that meet are one",
        bounds::LINES
    );
    Err(Error::input("the board allows too many jumps").help(fix))
}
