//! How hard a puzzle is.

/// The grades run from 1, the easiest, to this.
pub const GRADES: usize = 5;

/// Random play wins at least one game in so many, for each grade but the last.
pub const GAMES_PER_WIN: [u32; GRADES - 1] = [20, 60, 180, 540];

/// A chance that is just on a bound may have been rounded to below it.
const ROUNDING: f64 = 1e-12;

/// The grade of a puzzle that random play wins with this `chance`.
pub fn grade_of(chance: f64) -> usize {
    let is_missed = |&&games: &&u32| chance * f64::from(games) < 1.0 - ROUNDING;
    1 + GAMES_PER_WIN.iter().filter(is_missed).count()
}
