//! A policy of your own, with its simulated and its exact odds: `cargo run --example own_policy`.

use peglab::{Error, Limits, Policy, Problem, Turn, odds, play};

const GAMES: u64 = 1_000_000;
const SEED: u64 = 2001;

/// Likes to land among other pegs: each one next to the landing hole triples a move's weight.
struct Sociable;

impl Policy for Sociable {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<(), Error> {
        for (&jump, weight) in turn.moves.iter().zip(weights) {
            let after = turn.position.after(jump);
            *weight = 1.0;
            for neighbour in turn.board().neighbours(jump.to).holes() {
                if after.has_peg(neighbour) {
                    *weight *= 3.0;
                }
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let problem = Problem::parse("triangle", "5", "any")?;
    let tally = play(&problem, &Sociable, GAMES, SEED)?;
    let exact = odds(&problem, &Sociable, &Limits::default())?;
    println!(
        "{} wins in {} games; exactly {:.6} of them",
        tally.wins(),
        tally.games(),
        exact.win()
    );
    Ok(())
}
