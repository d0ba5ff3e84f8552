//! From one level to the next: every move that may be played, with its share of the weight.

use super::Target;
use super::level::{Level, Node};
use super::patches;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Group, LINES_PER_WORD, Position, Problem, Symmetry, WORDS, Windows, bits};
use crate::limits::{Charged, Limits};
use crate::policy::{Recall, Rule, Schedule, State, Way, has_no_weights, states_weights};

/// Levels have the full width once no more than this share of the pegs is left.
const LATE_SHARE: f64 = 0.45;
/// Positions whose moves are listed at once.
const CHUNK: usize = 128;

/// What all the walks towards one target have in common.
pub struct Walker<'a> {
    pub problem: &'a Problem,
    pub limits: &'a Limits,
    pub cpu: Cpu,
    pub windows: Windows,
    /// The holes where a win may end, as far as position class can tell.
    pub finishes: Position,
    /// That of the target's policy, if it has one.
    schedule: Option<Schedule<'a>>,
    start: State,
    /// The symmetries of the start, the goal and the policy.
    group: Group,
    /// For each jump, the holes that its image under each of those but the identity changes.
    flips: Vec<Vec<u128>>,
}

/// A move between two levels, by the indices of its nodes.
#[derive(Clone, Copy)]
pub struct Edge {
    pub parent: u32,
    pub child: u32,
    pub share: f32,
}

/// A move out of a chunk of a level.
#[derive(Clone, Copy)]
struct Move {
    /// Its place in the chunk.
    parent: usize,
    /// Its index among the board's jumps.
    jump: usize,
    /// The part of the parent's weight that it carries.
    share: f64,
}

impl<'a> Walker<'a> {
    pub fn new(problem: &'a Problem, target: Target<'a>, limits: &'a Limits) -> Result<Self> {
        let board = problem.board();
        let schedule = match target {
            Target::WinRate(policy) if !states_weights(policy) => return Err(has_no_weights()),
            Target::WinRate(policy) => Some(Schedule::new(problem, policy)),
            Target::Wins => None,
        };
        let start = schedule
            .as_ref()
            .map_or(problem.start().into(), Schedule::start);
        let class = board.class(problem.start());
        let can_win = |&last: &Position| problem.is_won(last) && board.class(last) == class;
        let last_pegs = board.holes().map(Position::only);
        let finishes = last_pegs
            .filter(can_win)
            .fold(Position::EMPTY, Position::union);

        let keeps_values = |symmetry: &Symmetry| match target {
            Target::WinRate(policy) => symmetry.keeps(finishes) && policy.has_symmetry(symmetry),
            Target::Wins => symmetry.keeps(finishes),
        };
        let group = board.group().subgroup(keeps_values);
        let windows = patches::windows(board, &group);
        // A policy may know only the positions that the start can lead to.
        let group = group.subgroup(|symmetry| start.has_symmetry(symmetry));
        let mut flips = Vec::new();
        for &jump in &board.lines().jumps {
            let images = group.others().iter().map(|symmetry| symmetry.of_jump(jump));
            flips.push(images.map(|image| image.flips()).collect());
        }
        Ok(Self {
            problem,
            limits,
            cpu: Cpu::chosen()?,
            windows,
            finishes,
            schedule,
            start,
            group,
            flips,
        })
    }

    /// The same symmetries and windows, for the win rate of random play.
    pub fn playing_at_random(self) -> Self {
        Self {
            schedule: Some(Schedule::new(self.problem, &Rule::Any)),
            ..self
        }
    }

    /// Whether its target is the number of winning games.
    pub fn counts_games(&self) -> bool {
        self.schedule.is_none()
    }

    /// How many positions of so many `pegs` a walk of this `width` keeps. Early in a game positions
    /// differ less in worth, so fewer will do.
    pub fn width_at(&self, width: u64, pegs: usize) -> u64 {
        let late_pegs = LATE_SHARE * self.problem.start().pegs() as f64;
        let share = (late_pegs / pegs as f64).min(1.0);
        (width as f64 * share).ceil() as u64
    }

    /// The start alone, or nothing if class rules a win out.
    pub fn first_level(&self) -> Result<Level> {
        let mut level = Level::default();
        level.begin(self.start.position.pegs());
        if !self.finishes.is_empty() {
            level.make_room(1, self.limits)?;
            level.add(&Node::new(self.start, 1.0));
        }
        Ok(level)
    }

    /// Fills `next` with all that `level` leads to, and lists the moves in `edges`.
    pub fn step(
        &self,
        level: &Level,
        next: &mut Level,
        mut edges: Option<&mut Charged<Vec<Edge>>>,
    ) -> Result<()> {
        let mut way = None;
        let mut recall = Recall::Nothing;
        if let Some(schedule) = &self.schedule {
            let mover = schedule.mover(level.pegs);
            way = Some(mover.way(self.problem.board(), level.len() as u64, self.cpu));
            recall = schedule.recall_after(level.pegs);
        }
        let mut moves = Vec::new();
        let mut children = Vec::new();
        next.begin(level.pegs - 1);
        for (chunk, parents) in level.nodes.chunks(CHUNK).enumerate() {
            self.limits.progress.check_running()?;
            moves.clear();
            children.clear();
            match self.problem.board().lines().words::<WORDS>() {
                ..=1 => self.list_moves::<1>(&mut way, parents, &mut moves)?,
                2..=3 => self.list_moves::<3>(&mut way, parents, &mut moves)?,
                _ => self.list_moves::<WORDS>(&mut way, parents, &mut moves)?,
            }
            if recall == Recall::Nothing {
                self.list_positions(parents, &moves, &mut children);
            } else {
                let child = |played: &Move| self.child(&parents[played.parent], played, recall);
                children.extend(moves.iter().map(child));
            }

            next.make_room(moves.len(), self.limits)?;
            next.warm_up(&children);
            if let Some(edges) = &mut edges {
                edges.make_room(moves.len(), self.limits)?;
            }
            for (played, child) in moves.iter().zip(&children) {
                let child = next.add(child);
                if let Some(edges) = &mut edges {
                    edges.push(Edge {
                        parent: (chunk * CHUNK + played.parent) as u32,
                        child,
                        share: played.share as f32,
                    });
                }
            }
        }
        Ok(())
    }

    /// Lists the moves that have a share, parent by parent. With no `way`, each has the whole weight.
    /// The board's lines must fit `W` words.
    fn list_moves<const W: usize>(
        &self,
        way: &mut Option<Way<'_>>,
        parents: &[Node],
        moves: &mut Vec<Move>,
    ) -> Result<()> {
        let lines = self.problem.board().lines();
        let mut add = |parent, jump, share| {
            moves.push(Move {
                parent,
                jump,
                share,
            });
        };
        let states = parents.iter().map(Node::state);
        match way {
            None | Some(Way::Rule(Rule::Any)) => {
                for (parent, state) in states.enumerate() {
                    let share = match way {
                        Some(_) => 1.0 / lines.count_legal(state.position) as f64,
                        None => 1.0,
                    };
                    let legal = lines.legal(state.position);
                    legal.for_each(|jump| add(parent, jump, share));
                }
            }
            Some(Way::Rule(rule)) => self.cpu.run(
                #[inline(always)]
                || {
                    for (parent, State { position, .. }) in states.enumerate() {
                        let best = rule.best_lines::<W>(lines, position);
                        let count: u32 = best.iter().map(|word| word.count_ones()).sum();
                        for (word, &best) in best.iter().enumerate() {
                            for bit in bits(best) {
                                let jump = lines.jump_along(LINES_PER_WORD * word + bit, position);
                                add(parent, jump, 1.0 / f64::from(count));
                            }
                        }
                    }
                },
            ),
            Some(Way::Chances(chances)) => {
                let states: Vec<State> = states.collect();
                chances.each(
                    self.problem,
                    &states,
                    self.limits,
                    |parent, jumps, shares| {
                        for (&jump, &share) in jumps.iter().zip(shares) {
                            if share > 0.0 {
                                add(parent, jump.into(), share);
                            }
                        }
                        Ok(())
                    },
                )?;
            }
        }
        Ok(())
    }

    /// Lists the least image of the position after each move. The images of a child are those of its
    /// parent after the images of the jump.
    fn list_positions(&self, parents: &[Node], moves: &[Move], children: &mut Vec<Node>) {
        let lines = self.problem.board().lines();
        let symmetries = self.group.others();
        let mut images = vec![0; symmetries.len()];
        for moves in moves.chunk_by(|a, b| a.parent == b.parent) {
            let Node {
                position, weight, ..
            } = parents[moves[0].parent];
            for (image, symmetry) in images.iter_mut().zip(symmetries) {
                *image = symmetry.of(position).bits();
            }
            for played in moves {
                let mut least = lines.after_jump(played.jump, position).bits();
                for (image, flips) in images.iter().zip(&self.flips[played.jump]) {
                    least = least.min(image ^ flips);
                }
                children.push(Node::new(
                    Position::from_bits(least).into(),
                    weight * played.share,
                ));
            }
        }
    }

    /// The least image of the state after a move, for a policy that will `recall` it.
    fn child(&self, parent: &Node, played: &Move, recall: Recall) -> Node {
        let board = self.problem.board();
        let jump = board.lines().jumps[played.jump];
        let State {
            position,
            last_move,
        } = recall.reduce(board, parent.state().after(jump));
        let image = |_, symmetry: &Symmetry| {
            let last_move = last_move.map(|last| symmetry.of_jump(last));
            (symmetry.of(position), last_move)
        };
        let (position, last_move) = self.group.least((position, last_move), image);
        Node {
            position,
            last_move,
            weight: parent.weight * played.share,
        }
    }
}
