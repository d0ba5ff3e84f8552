//! How the levels of a walk grow, and giving up early on one that has no chance to end in its limit.
//!
//! The logarithms of the sizes of a walk's levels lie near a parabola, which is back at 0 when one
//! peg is left. The last steps give a point and a slope, and those fix it. After 11 moves of random
//! English play, with 1.5 % of its positions met, that foretells them all within 10 %.

use crate::error::{Error, ErrorKind, Result};
use crate::game::Board;
use crate::policy::Schedule;

/// A step is cheap, and is simply made, while its positions times the board's lines are fewer.
const COSTLY_STEP: f64 = 1e7;
/// A walk is given up once it is foretold so many times the positions that it may meet.
const MARGIN: f64 = 20.0;
/// On a lattice of so many holes or fewer, a walk is cheap enough to be taken to its limit.
const HOLES_WALKED_TO_LIMIT: usize = 64;

/// The sizes of the last three levels of a walk, the latest last. Before the first they are 1.
#[derive(Clone, Copy)]
pub struct Growth([f64; 3]);

impl Default for Growth {
    fn default() -> Self {
        Self([1.0; 3])
    }
}

impl Growth {
    /// After one more level, of so many `positions`.
    pub fn then(self, positions: f64) -> Self {
        let [_, before, last] = self.0;
        Self([before, last, positions])
    }

    /// As [`Self::check`], for the steps that `schedule` makes in one way from so many `pegs` on.
    pub fn check_play(
        self,
        schedule: &Schedule<'_>,
        pegs: usize,
        most_positions: u64,
    ) -> Result<()> {
        let is_alike = |&later: &usize| schedule.mover(later) == schedule.mover(pegs);
        let has_grown_so = pegs + 2 <= schedule.problem.start().pegs() && is_alike(&(pegs + 2));
        if most_positions == u64::MAX || !has_grown_so {
            return Ok(());
        }
        let steps = (2..=pegs).rev().take_while(is_alike).count();
        self.check(schedule.problem.board(), pegs, steps, most_positions)
    }

    /// Refuses to make so many more `steps`, from a level of so many `pegs`, if the next is costly
    /// and together they look set to meet far more than `most_positions`.
    pub fn check(
        self,
        board: &Board,
        pegs: usize,
        steps: usize,
        most_positions: u64,
    ) -> Result<()> {
        let [first, second, last] = self.0;
        let is_taken_to_limit = board.size() <= HOLES_WALKED_TO_LIMIT && board.lattice().is_some();
        let is_cheap = last * (board.lines().count() as f64) < COSTLY_STEP;
        if most_positions == u64::MAX || is_taken_to_limit || is_cheap {
            return Ok(());
        }
        // One leap may be a policy's quirk.
        let factor = f64::min(second / first, last / second);
        let size_after = foretell(last, factor, pegs - 1);
        let possible = |step: usize| size_after(step).min(binomial(board.size(), pegs - step));
        if (1..=steps).map(possible).sum::<f64>() > MARGIN * most_positions as f64 {
            let message = format!("on course for far more than {most_positions} positions");
            return Err(Error::new(ErrorKind::TooManyPositions, message));
        }
        Ok(())
    }
}

/// The size of the level so many steps after one of so many `positions`, which has just grown by
/// `factor`, and from which `moves_left` end the game.
pub fn foretell(positions: f64, factor: f64, moves_left: usize) -> impl Fn(usize) -> f64 {
    let height = libm::log(positions);
    let slope = libm::log(factor);
    let end = moves_left as f64;
    let bend = ((height + slope * end) / (end * end)).max(0.0);
    move |step| {
        let step = step as f64;
        libm::exp(height + slope * step - bend * step * step)
    }
}

/// The positions of so many `pegs` in so many `holes`.
fn binomial(holes: usize, pegs: usize) -> f64 {
    let factors = (0..pegs).map(|placed| (holes - placed) as f64 / (placed + 1) as f64);
    factors.product()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::AUTO_POSITIONS;

    #[test]
    fn only_steady_growth_with_far_to_go_is_given_up() {
        let goes_on = |name, sizes, pegs, steps, most| {
            let board = Board::named(name).unwrap();
            Growth(sizes).check(&board, pegs, steps, most).is_ok()
        };
        let steep = [1e4, 5e4, 2e5];
        assert!(!goes_on("9x9", steep, 70, 69, AUTO_POSITIONS));
        assert!(goes_on("9x9", steep, 70, 69, u64::MAX));
        assert!(goes_on("9x9", steep, 70, 2, AUTO_POSITIONS));
        assert!(goes_on("9x9", steep, 12, 11, AUTO_POSITIONS));
        assert!(goes_on("9x9", [5e4, 5e4, 2e5], 70, 69, AUTO_POSITIONS));
        assert!(goes_on("9x9", [1e2, 5e2, 2e3], 70, 69, AUTO_POSITIONS));
    }
}
