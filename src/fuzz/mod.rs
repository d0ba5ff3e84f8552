//! No input causes a panic: every parser gets good text with seeded damage done to it.
//!
//! A parser that is private to its module is tested there, with the same `damage`.

mod experiments;
mod problems;
mod stored;
mod tables;
