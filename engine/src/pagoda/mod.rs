//! Pagoda functions: weights on the holes whose total over the pegs no jump can raise.
//!
//! A jump takes the pegs from two holes and puts one in a third, so the weights must only meet
//! `from + over ≥ to` for every jump. A position whose total is below that of the goal is then lost.
//! On four holes in a row:
//!
//! ```text
//!   weights    1 0 1 1
//!   start      o o . .    total 1
//!   goal       . . o o    total 2, so it cannot be reached
//! ```
//!
//! `programme` finds such weights, and a `Pool` learns many and tests positions against them all.

mod function;
mod pool;
mod programme;

pub use function::Pagoda;
pub(crate) use pool::Pool;
