//! Why a run that was to reach a precision stopped where it did.

use peglab_engine::input::some_of;
use peglab_engine::stats::Precision;

use crate::render::words::plural;
use crate::tasks::run::results::ProblemResult;

pub fn of_precision(precision: Precision, results: &[ProblemResult]) -> String {
    let mut games = 0;
    let mut imprecise = Vec::new();
    for result in results {
        for policy in &result.policies {
            games = policy.row(0).tally.games();
            if policy.is_precise(precision) {
                continue;
            }
            let mut name = format!("[{}]", policy.variant.name());
            if results.len() > 1 {
                name += &format!(" on {}", result.problem);
            }
            imprecise.push(name);
        }
    }
    let games = plural(games, "game");
    let precision = precision.in_words();
    if imprecise.is_empty() {
        return format!(
            "Precision reached after {games}: every win rate above 0 is known to within \
             {precision} of itself."
        );
    }
    format!(
        "Precision not reached: the limit of {games} leaves the win rate of {} known less well \
         than to {precision} of itself.",
        some_of(&imprecise)
    )
}
