//! Finding a win, or proving that there is none.

use super::chains::{self, Bounds};
use super::portfolio::{self, Attempt};
use crate::error::{Error, ErrorKind, Result};
use crate::exact::{self, Meeting};
use crate::game::{Game, Jump, Position, Problem, Puzzle};
use crate::limits::Limits;
use crate::pagoda::Pagoda;

/// What breaks the beams' ties. It is fixed, so that a problem always gets the same solution.
pub(super) const SEED: u64 = 0;
/// Walking through so many positions takes about as long as a round of beams, for each unit of width.
const POSITIONS_PER_WIDTH: u64 = 800;
/// Up to so many pegs a walk is likely to come to an end, and gets this many times the beams' time.
const WALKABLE_PEGS: usize = 42;
const WALKABLE_SHARE: u64 = 8;
/// But only once beams of this width have failed, which find most wins.
const WIDTH_OF_MOST_WINS: usize = 4096;
/// On more holes than this, few positions share a block, and a walk is so many times as slow.
pub(super) const MANY_HOLES: usize = 64;
const SLOWDOWN_ON_MANY_HOLES: u64 = 16;

/// What [`solve`] looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// Any win.
    Win,
    /// A win in as few chains as can be.
    FewestChains,
    /// The quickest dead end.
    ShortestGame,
    /// A win, or if there is none, a game that leaves as few pegs as can be.
    FewestPegs,
}

/// The answer of [`solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solution {
    /// A game that meets the aim.
    Found(Game),
    /// There is no win, for this reason.
    Impossible(Proof),
}

/// Why a problem has no win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// No winning position is in the position class of the start.
    Class,
    /// Every way to win has been tried.
    Search,
    /// By these weights the start has a lower total than any winning position of its class.
    Pagoda(Pagoda),
}

/// All that [`Puzzle::solve`] has found, even if it could not finish.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// The best game for the aim.
    pub game: Option<Game>,
    /// Why there is no win.
    pub proof: Option<Proof>,
    /// For [`Aim::FewestChains`], the chains that every win is known to need.
    pub lower_bound: Option<usize>,
    /// Why the work ended before it was sure that there is no better game.
    pub gave_up: Option<Error>,
}

impl Answer {
    /// In a word: `no-solution` if there is a proof, `win` if there is a game that wins, `dead-end`
    /// if the game that meets the aim does not, and else `gave-up`.
    ///
    /// ```
    /// # use peglab_engine::{Aim, Limits, Problem, Puzzle};
    /// let puzzle = Puzzle::from(Problem::parse("triangle", "5", "5")?);
    /// assert_eq!(puzzle.solve(Aim::Win, &Limits::default()).result(), "no-solution");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn result(&self) -> &'static str {
        match (&self.proof, &self.game) {
            (Some(_), _) => "no-solution",
            (None, Some(game)) if game.is_won => "win",
            (None, Some(_)) if self.gave_up.is_none() => "dead-end",
            (None, _) => "gave-up",
        }
    }
}

/// A game that meets `aim`, or the reason why none does. A problem always gets the same answer.
///
/// ```
/// # use peglab_engine::{Aim, Limits, Problem, Proof, Solution, solve};
/// let limits = Limits::default();
///
/// let english = Problem::parse("english", "centre", "centre")?;
/// let Solution::Found(game) = solve(&english, Aim::Win, &limits)? else {
///     panic!("the central game can be won");
/// };
/// assert_eq!(game.moves.len(), 31);
///
/// let french = Problem::parse("french", "centre", "any")?;
/// assert_eq!(solve(&french, Aim::Win, &limits)?, Solution::Impossible(Proof::Class));
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If the work passes `limits` or is stopped. Giving up is never reported as a proof.
pub fn solve(problem: &Problem, aim: Aim, limits: &Limits) -> Result<Solution> {
    let answer = Puzzle::from(problem.clone()).solve(aim, limits);
    match (answer.gave_up, answer.game) {
        (Some(error), _) => Err(error),
        (None, Some(game)) => Ok(Solution::Found(game)),
        (None, None) => Ok(Solution::Impossible(answer.proof.unwrap_or(Proof::Search))),
    }
}

impl Puzzle {
    /// As [`solve`], but what has been found is kept if the work passes `limits` or is stopped.
    ///
    /// ```
    /// # use peglab_engine::{Aim, Limits, Problem, Proof, Puzzle};
    /// let french = Puzzle::from(Problem::parse("french", "centre", "any")?);
    /// let answer = french.solve(Aim::FewestPegs, &Limits::default());
    /// assert_eq!(answer.proof, Some(Proof::Class));
    /// assert_eq!(answer.game.unwrap().end.pegs(), 2);
    /// assert!(answer.gave_up.is_none());
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn solve(&self, aim: Aim, limits: &Limits) -> Answer {
        let mut answer = Answer::default();
        answer.gave_up = self.work_out(aim, &mut answer, limits).err();
        answer
    }

    fn work_out(&self, aim: Aim, answer: &mut Answer, limits: &Limits) -> Result<()> {
        if aim == Aim::ShortestGame {
            answer.game = Some(self.game(exact::shortest_game(self.problem(), limits)?));
            return Ok(());
        }
        if aim == Aim::FewestPegs {
            answer.game = Some(self.game(portfolio::longest_line(self.problem(), limits)?));
        }
        match find_win(self, limits)? {
            Verdict::Won(moves) if aim == Aim::FewestChains => {
                let mut bounds = Bounds {
                    lower: moves.len().min(1),
                    best: self.game(moves),
                };
                let ending = chains::close_in(self, &mut bounds, limits);
                answer.lower_bound = Some(bounds.lower);
                answer.game = Some(bounds.best);
                return ending;
            }
            Verdict::Won(moves) => answer.game = Some(self.game(moves)),
            Verdict::Lost(proof) => answer.proof = Some(proof),
        }
        if let (Some(best), Some(_)) = (&mut answer.game, &answer.proof) {
            // Without a goal, the proof has shown that one peg is too few.
            let fewest = if self.is_won_by_any_peg() { 2 } else { 1 };
            while best.end.pegs() > fewest
                && let Verdict::Won(moves) = find_win(&self.down_to(best.end.pegs() - 1), limits)?
            {
                *best = self.game(moves);
            }
        }
        Ok(())
    }
}

pub(super) enum Verdict {
    Won(Vec<Jump>),
    Lost(Proof),
}

/// A win or a proof. Ever wider beams take turns with a walk from both ends, until one of them tells.
pub(super) fn find_win(puzzle: &Puzzle, limits: &Limits) -> Result<Verdict> {
    let ends = puzzle.ends();
    let ends = ends.as_deref();
    if ends == Some(&[]) {
        let has_wins = puzzle.wins().is_some_and(|wins| !wins.is_empty());
        return Ok(Verdict::Lost(if has_wins {
            Proof::Class
        } else {
            Proof::Search
        }));
    }
    let length = puzzle.start().pegs().saturating_sub(puzzle.pegs_at_end());
    limits
        .progress
        .begin(&format!("searching, {puzzle}"), length as u64);

    let mut walk = None;
    for (round, &width) in portfolio::widths(puzzle).iter().enumerate() {
        let attempt = portfolio::try_beams(puzzle, ends, round, SEED, limits)?;
        if let Attempt::Won(moves) = attempt {
            return Ok(Verdict::Won(moves));
        }
        if let (0, Some(ends)) = (round, ends) {
            if let Some(pagoda) = pagoda_against(puzzle, ends) {
                return Ok(Verdict::Lost(Proof::Pagoda(pagoda)));
            }
            walk = Some(Meeting::new(
                puzzle.problem(),
                &[puzzle.start()],
                ends,
                limits,
            ));
        }
        if attempt == Attempt::Exhausted {
            return Ok(Verdict::Lost(Proof::Search));
        }
        if let Some(Ok(meeting)) = &mut walk {
            match meeting.advance(positions_to_walk(puzzle, width)) {
                Ok(true) => break,
                Ok(false) => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                // A wider beam may still have room, and find a win.
                Err(error) => walk = Some(Err(error)),
            }
        }
    }
    let moves = match walk {
        Some(meeting) => meeting?.line()?,
        None => exact::any_win(puzzle, limits)?,
    };
    Ok(moves.map_or(Verdict::Lost(Proof::Search), Verdict::Won))
}

/// How far a walk goes before beams wider than this are tried.
pub(super) fn positions_to_walk(puzzle: &Puzzle, width: usize) -> u64 {
    let is_walkable = puzzle.start().pegs() <= WALKABLE_PEGS && width >= WIDTH_OF_MOST_WINS;
    let share = if is_walkable { WALKABLE_SHARE } else { 1 };
    let positions = width as u64 * POSITIONS_PER_WIDTH * share;
    if puzzle.board().size() > MANY_HOLES {
        positions / SLOWDOWN_ON_MANY_HOLES
    } else {
        positions
    }
}

/// A pagoda function that rules out every win, or else every one that position class has left.
fn pagoda_against(puzzle: &Puzzle, ends: &[Position]) -> Option<Pagoda> {
    let against = |ends: &[Position]| Pagoda::separating(puzzle.board(), puzzle.start(), ends);
    let with_class = against(ends)?;
    Some(
        puzzle
            .wins()
            .and_then(|wins| against(&wins))
            .unwrap_or(with_class),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::exact::Tablebase;
    use crate::game::testing::{any_problem, seeded};
    use crate::game::{Board, Position};

    /// Where `moves` lead, which must be legal.
    fn end_of(start: Position, moves: impl IntoIterator<Item = Jump>) -> Position {
        let mut position = start;
        for jump in moves {
            assert!(position.allows(jump));
            position = position.after(jump);
        }
        position
    }

    #[test]
    fn class_allows_only_bells_three_starts_of_the_french_board() {
        let board = Board::named("french").unwrap();
        let mut starts = board.starts("distinct").unwrap();
        starts.retain(|&empty| {
            let problem = Problem::new(board.clone(), board.complement(empty), None).unwrap();
            !problem.possible_finishes().is_empty()
        });
        assert_eq!(starts, board.starts("c1 d2 d3").unwrap());
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_solution_played_backwards_solves_the_reversed_problem(problem in any_problem(3, 4)) {
            let limits = Limits::default();
            let tablebase = Tablebase::new(&problem, &limits).unwrap();
            let is_winnable = tablebase.best(problem.start()) == Some(exact::WIN);
            for aim in [Aim::Win, Aim::FewestChains] {
                let solution = solve(&problem, aim, &limits).unwrap();
                prop_assert_eq!(matches!(solution, Solution::Found(_)), is_winnable);
                if let Solution::Found(Game { moves, .. }) = solution {
                    let end = end_of(problem.start(), moves.clone());
                    prop_assert!(problem.is_won(end));
                    let reversed_start = problem.board().complement(end);
                    let reversed_end = end_of(reversed_start, moves.into_iter().rev());
                    prop_assert_eq!(reversed_end, problem.vacancies());
                }
            }
        }
    }
}
