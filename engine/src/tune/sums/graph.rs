//! Scoring sums quickly, on a graph of the positions that any of them has met.
//!
//! A sum leaves little to chance, so it meets few positions, and mostly those that other sums have
//! met. The graph keeps each one's moves with their features, so that choosing among them costs a few
//! multiplications. A position stands for all its images, which every sum plays alike.
//!
//! The graph is only a cache: no figure, and no count of work, depends on what it holds. Once it
//! is full, games go on through nodes that are dropped behind them, and the next sum begins it anew.

use std::ops::{Add, Range};

use rustc_hash::FxHashMap;

use super::ingredients::Points;
use super::measures::{CHAIN, Measures, each_move};
use crate::error::Result;
use crate::formula::longest_chain;
use crate::game::{Board, Group, Position, Problem, Symmetry};
use crate::limits::{Limits, Reserved};
use crate::policy::{Dice, Seed};
use crate::tune::Figures;
use crate::tune::contest::{Contest, Entrant};

/// All graphs together take at most so much, and half the memory that is allowed.
const MOST_BYTES: u64 = 3 << 28;
/// Threads take turns at a graph, if theirs would be smaller than this.
const FEWEST_BYTES: u64 = 4 << 20;
/// Memory is reserved in steps of this size.
const BYTES_PER_STEP: usize = 1 << 16;
/// A list that grows is held twice for a moment. So is the index, which has spare slots as well.
const BYTES_PER_EDGE: usize = 2 * size_of::<Edge>();
const BYTES_PER_NODE: usize = 2 * size_of::<Node>() + 4 * size_of::<(Position, u32)>();
const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Edge {
    /// The node that it leads to, or `UNKNOWN` until some sum has played it.
    child: u32,
    jump: u16,
    measures: Measures,
}

struct Node {
    position: Position,
    edges: Range<u32>,
    /// Whether its edges have their measure of `chain` yet.
    has_chains: bool,
    /// The walk that `endings` is from.
    walk: u64,
    endings: Endings,
}

/// Wins and pegs left: either totals over some games, or the means from a position.
#[derive(Clone, Copy, Default)]
struct Endings {
    wins: f64,
    pegs: f64,
}

pub struct Graph<'a> {
    contest: &'a Contest<'a>,
    board: &'a Board,
    /// The symmetries that move no goal.
    group: Group,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    index: FxHashMap<Position, u32>,
    limits: Limits,
    reserved: Vec<Reserved>,
    /// Games add no more to it than this.
    most_bytes: usize,
    is_full: bool,
    /// The edges that are being followed, for each move on the way to the present position.
    chosen: Vec<u32>,
    /// Of the sum that is being scored.
    pub points: Points,
    /// Counts the walks. One goes on from start to start while the sum and the goal stay the same.
    walk: u64,
    walked: Option<&'a Problem>,
    /// The positions in which this sum has chosen.
    pub work: u64,
    pub has_sampled: bool,
}

impl Add for Endings {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            pegs: self.pegs + other.pegs,
        }
    }
}

impl Endings {
    /// Those of so many `games` that end in `position`.
    fn at(problem: &Problem, position: Position, games: f64) -> Self {
        Self {
            wins: games * f64::from(problem.is_won(position)),
            pegs: games * position.pegs() as f64,
        }
    }

    fn divided_by(self, count: f64) -> Self {
        Self {
            wins: self.wins / count,
            pegs: self.pegs / count,
        }
    }

    fn as_figures(self, games: u64) -> Figures {
        Figures {
            win_rate: self.wins,
            mean_pegs: self.pegs,
            games,
        }
    }
}

impl<'a> Graph<'a> {
    /// One for each thread, or as many as the memory is enough for.
    pub fn for_threads(contest: &'a Contest<'a>, limits: &Limits) -> Vec<Self> {
        let bytes = MOST_BYTES.min(limits.memory() / 2);
        let count = (bytes / FEWEST_BYTES).clamp(1, rayon::current_num_threads() as u64);
        let graph = |_| Self::new(contest, (bytes / count) as usize, limits);
        (0..count).map(graph).collect()
    }

    pub fn new(contest: &'a Contest<'a>, most_bytes: usize, limits: &Limits) -> Self {
        let board = contest.starts[0].problem.board();
        let keeps_goals = |symmetry: &Symmetry| {
            let mut starts = contest.starts.iter();
            starts.all(|start| start.problem.goal_has(symmetry))
        };
        Self {
            contest,
            board,
            group: board.group().subgroup(keeps_goals),
            nodes: Vec::new(),
            edges: Vec::new(),
            index: FxHashMap::default(),
            limits: limits.clone(),
            reserved: Vec::new(),
            most_bytes,
            is_full: false,
            chosen: Vec::new(),
            points: Points::default(),
            walk: 0,
            walked: None,
            work: 0,
            has_sampled: false,
        }
    }

    /// Forgets the last sum, and empties the graph if it is full.
    pub fn begin_sum(&mut self) {
        self.walked = None;
        self.work = 0;
        self.has_sampled = false;
        if self.is_full || self.bytes() > self.most_bytes {
            self.nodes.clear();
            self.edges.clear();
            self.index.clear();
            self.is_full = false;
        }
    }

    fn bytes(&self) -> usize {
        self.nodes.len() * BYTES_PER_NODE + self.edges.len() * BYTES_PER_EDGE
    }

    /// Counts what it holds against the limit.
    #[inline]
    fn charge(&mut self) -> Result<()> {
        while self.bytes() > self.reserved.len() * BYTES_PER_STEP {
            self.reserved.push(self.limits.reserve(BYTES_PER_STEP)?);
        }
        Ok(())
    }

    #[inline]
    fn has_room(&mut self) -> bool {
        self.is_full = self.is_full || self.bytes() > self.most_bytes || self.charge().is_err();
        !self.is_full
    }

    fn node_of(&mut self, position: Position) -> u32 {
        let position = self.group.least_image(position);
        if let Some(&node) = self.index.get(&position) {
            return node;
        }
        let node = self.add_node(position);
        self.index.insert(position, node);
        node
    }

    fn add_node(&mut self, position: Position) -> u32 {
        let first_edge = self.edges.len() as u32;
        let add_edge = |jump, measures| {
            self.edges.push(Edge {
                child: UNKNOWN,
                jump: jump as u16,
                measures,
            });
        };
        self.contest.cpu.run(
            #[inline(always)]
            || each_move(self.board, position, add_edge),
        );
        let node = self.nodes.len() as u32;
        self.nodes.push(Node {
            position,
            edges: first_edge..self.edges.len() as u32,
            has_chains: false,
            walk: 0,
            endings: Endings::default(),
        });
        node
    }

    fn measure_chains(&mut self, node: u32) {
        let node = &mut self.nodes[node as usize];
        node.has_chains = true;
        for index in node.edges.clone() {
            let edge = &mut self.edges[index as usize];
            let jump = self.board.jumps()[usize::from(edge.jump)];
            edge.measures.chain = longest_chain(self.board, node.position.after(jump)) as i8;
        }
    }

    /// The node that the edge at this `place` in `chosen` leads to from `parent`.
    #[inline]
    fn follow(&mut self, parent: u32, place: usize) -> u32 {
        let edge = self.chosen[place] as usize;
        if self.edges[edge].child == UNKNOWN {
            self.edges[edge].child = self.node_of(self.position_after(parent, edge));
        }
        self.edges[edge].child
    }

    fn position_after(&self, parent: u32, edge: usize) -> Position {
        let jump = self.board.jumps()[usize::from(self.edges[edge].jump)];
        self.nodes[parent as usize].position.after(jump)
    }

    /// Adds to `chosen` the edges that may be played from `node`, and returns their places. The first
    /// move of a game has the number 1.
    #[inline]
    fn choose(&mut self, node: u32, number: usize) -> Range<usize> {
        self.work += 1;
        let first = self.chosen.len();
        let edges = self.nodes[node as usize].edges.clone();
        if number <= self.contest.settings.opening {
            self.chosen.extend(edges);
            return first..self.chosen.len();
        }
        if self.points.weights[CHAIN] != 0 && !self.nodes[node as usize].has_chains {
            self.measure_chains(node);
        }
        let mut best = i32::MIN;
        for index in edges {
            let edge = self.edges[index as usize];
            let mut points = self.points.by_jump[usize::from(edge.jump)];
            for (weight, measure) in self.points.weights.iter().zip(edge.measures.values()) {
                points += weight * measure;
            }
            if points > best {
                best = points;
                self.chosen.truncate(first);
            }
            if points == best {
                self.chosen.push(index);
            }
        }
        first..self.chosen.len()
    }

    /// The means from `node`, or `None` if the work would pass `most_work`.
    fn mean_endings(
        &mut self,
        problem: &Problem,
        node: u32,
        number: usize,
        most_work: u64,
    ) -> Option<Endings> {
        let known = &self.nodes[node as usize];
        if known.walk == self.walk {
            return Some(known.endings);
        }
        if known.edges.is_empty() {
            return Some(Endings::at(problem, known.position, 1.0));
        }
        if self.work >= most_work {
            return None;
        }
        let places = self.choose(node, number);
        let mut total = Endings::default();
        for place in places.clone() {
            let child = self.follow(node, place);
            total = total + self.mean_endings(problem, child, number + 1, most_work)?;
        }
        self.chosen.truncate(places.start);
        let known = &mut self.nodes[node as usize];
        known.walk = self.walk;
        known.endings = total.divided_by(places.len() as f64);
        Some(known.endings)
    }

    /// The totals of so many `games` from `node`. They go together for as long as they can, and part
    /// as evenly as they can: 7 games that have 3 moves go 2, 2 and 2, and the last draws lots.
    fn total_endings(
        &mut self,
        problem: &Problem,
        node: u32,
        number: usize,
        games: usize,
        dice: &mut Dice,
    ) -> Result<Endings> {
        let known = &self.nodes[node as usize];
        if known.edges.is_empty() {
            self.limits.progress.check_running()?;
            return Ok(Endings::at(problem, known.position, games as f64));
        }
        let places = self.choose(node, number);
        let count = places.len();
        let first_lucky = if count > 1 { dice.below(count) } else { 0 };
        let mut total = Endings::default();
        for turn in 0..count.min(games) {
            let place = places.start + (first_lucky + turn) % count;
            let edge = self.chosen[place] as usize;
            let share = games / count + usize::from(turn < games % count);
            let is_kept = self.edges[edge].child != UNKNOWN || self.has_room();
            let child = if is_kept {
                self.follow(node, place)
            } else {
                self.add_node(self.group.least_image(self.position_after(node, edge)))
            };
            total = total + self.total_endings(problem, child, number + 1, share, dice)?;
            if !is_kept {
                let first_edge = self.nodes[child as usize].edges.start;
                self.edges.truncate(first_edge as usize);
                self.nodes.truncate(child as usize);
            }
        }
        self.chosen.truncate(places.start);
        Ok(total)
    }
}

impl Entrant for Graph<'_> {
    fn exact(&mut self, start: usize, most_positions: u64) -> Result<Option<Figures>> {
        let problem = &self.contest.starts[start].problem;
        // The pegs of the start decide at which positions the opening ends.
        let is_alike = |other: &Problem| {
            other.goal() == problem.goal() && other.start().pegs() == problem.start().pegs()
        };
        if !self.walked.is_some_and(is_alike) {
            self.walk += 1;
            self.walked = Some(problem);
        }
        let root = self.node_of(problem.start());
        let most_work = self.work.saturating_add(most_positions);
        let means = self.mean_endings(problem, root, 1, most_work);
        self.chosen.clear();
        // Exact odds need all their nodes, which are few, even if the graph is full.
        self.charge()?;
        Ok(means.map(|means| means.as_figures(0)))
    }

    fn play(&mut self, start: usize, games: Range<u64>) -> Result<Figures> {
        self.has_sampled = true;
        let problem = &self.contest.starts[start].problem;
        let mut dice = Seed::new(self.contest.seed_of(start)).dice(games.start);
        let count = games.end - games.start;
        let root = self.node_of(problem.start());
        let totals = self.total_endings(problem, root, 1, count as usize, &mut dice)?;
        Ok(totals.divided_by(count as f64).as_figures(count))
    }
}
