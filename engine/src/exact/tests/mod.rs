//! The engine against naive recursion, and against policies and limits that must stop it.

mod ceilings;
mod counts;
mod last_move;
mod naive;
mod odds;
mod refusals;
mod sprawling;
