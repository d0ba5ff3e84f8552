//! Tries every rule of up to three features that a person can count at the table, with whole
//! weights from -3 to 3, and ranks them by their exact win rate over all 15 starts of the triangle.
//!
//!     cargo run --release --example best_rule

use peglab::{Error, Limits, Problem, odds, parse_policy};
use rayon::prelude::*;

const FEATURES: [&str; 14] = [
    "moves",
    "isolated",
    "pairs",
    "chain",
    "corners",
    "edges",
    "interior",
    "count(4, 6, 13)",
    "into(1, 11, 15)",
    "into(4, 6, 13)",
    "into(5, 8, 9)",
    "out_of(1, 11, 15)",
    "out_of(4, 6, 13)",
    "out_of(5, 8, 9)",
];
/// Each different start, and how many holes are like it.
const STARTS: [(&str, f64); 4] = [("1", 3.0), ("2", 6.0), ("4", 3.0), ("5", 3.0)];

/// Every sum of up to `terms` of `features`, the simpler ones first.
fn formulas(features: &[&str], terms: usize) -> Vec<String> {
    let mut all = vec![String::new()];
    for (index, feature) in features.iter().enumerate().filter(|_| terms > 0) {
        for weight in ["+", "-", "+ 2 *", "- 2 *", "+ 3 *", "- 3 *"] {
            all.extend(
                formulas(&features[index + 1..], terms - 1)
                    .iter()
                    .map(|rest| format!(" {weight} {feature}{rest}")),
            );
        }
    }
    all.sort_by_key(String::len);
    all
}

fn main() -> Result<(), Error> {
    let limits = Limits::default();
    let problems = STARTS
        .iter()
        .map(|(start, _)| Problem::parse("triangle", start, "any"))
        .collect::<Result<Vec<_>, _>>()?;
    let score = |formula: &String| {
        let rule = format!("maximize({})", formula.trim_start_matches([' ', '+']));
        let wins = problems
            .iter()
            .map(|problem| Ok(odds(problem, &*parse_policy(&rule, problem)?, &limits)?.win()));
        let wins: Vec<f64> = wins.collect::<Result<_, Error>>()?;
        let mean: f64 = wins
            .iter()
            .zip(STARTS)
            .map(|(win, (_, holes))| win * holes / 15.0)
            .sum();
        Ok((mean as f32, wins, rule))
    };
    let mut ranked = formulas(&FEATURES, 3)[1..]
        .par_iter()
        .map(score)
        .collect::<Result<Vec<_>, Error>>()?;
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!(
        "{} rules. Mean, then from holes 1, 2, 4 and 5:",
        ranked.len()
    );
    for (mean, wins, rule) in ranked.iter().take(10) {
        println!("{mean:.4}  {wins:.4?}  {rule}");
    }
    Ok(())
}
