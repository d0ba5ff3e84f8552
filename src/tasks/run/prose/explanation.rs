//! When and where a policy throws the win away.

use peglab_engine::exact::{Blunder, Explanation, LastMove};
use peglab_engine::game::Problem;

use crate::render::words::{cell, chance};
use crate::render::{Document, Picture};
use crate::tasks::run::results::ProblemResult;

pub fn describe(document: &mut Document, problem: &Problem, spec: &str, explanation: &Explanation) {
    let by_move = &explanation.by_move;
    if by_move[0].still_winnable == 0.0 {
        document.text(format!(
            "This start cannot be won, so {spec} has no win to throw away."
        ));
        return;
    }
    let win = chance(by_move[by_move.len() - 1].still_winnable);
    document.text(format!("The policy {spec} wins with probability {win}."));

    let mut rows = Vec::new();
    for (moves_made, survival) in by_move.iter().enumerate() {
        rows.push([
            moves_made.to_string(),
            chance(survival.still_winnable),
            chance(survival.thrown_away),
        ]);
        if survival.still_winnable == 0.0 {
            break;
        }
    }
    document.table(["move", "still winnable", "thrown away"], rows);

    if !explanation.blunders.is_empty() {
        document.picture(|| Picture::of_blunders(problem, spec, &explanation.blunders));
    }
    if let Some((costliest, others)) = explanation.blunders.split_first() {
        describe_blunder(document, problem, costliest);
        let mut details = Document::default();
        for blunder in others {
            describe_blunder(&mut details, problem, blunder);
        }
        document.add_details(details);
    }
}

/// A line for each explanation, with the move that throws most away.
pub fn compare(document: &mut Document, results: &[ProblemResult]) {
    let mut rows = Vec::new();
    for result in results {
        for (spec, Explanation { by_move, .. }) in &result.explanations {
            let losses = by_move.iter().map(|survival| survival.thrown_away);
            let losses = losses.enumerate().filter(|&(_, lost)| lost > 0.0);
            let worst = losses.max_by(|one, other| one.1.total_cmp(&other.1));
            let problem = Some(&result.problem).filter(|_| results.len() > 1);
            rows.push([
                cell(problem, ToString::to_string),
                spec.to_string(),
                chance(by_move[by_move.len() - 1].still_winnable),
                cell(worst, |(number, _)| number.to_string()),
                cell(worst, |(_, lost)| chance(lost)),
            ]);
        }
    }
    if let [only] = results {
        document.heading(&only.problem);
    }
    let header = ["problem", "policy", "wins", "worst move", "thrown away"];
    document.table(header, rows);
}

fn describe_blunder(document: &mut Document, problem: &Problem, blunder: &Blunder) {
    let how = match blunder.last_move {
        LastMove::Any => String::new(),
        LastMove::CannotGoOn => " by a peg that cannot jump again".to_string(),
        LastMove::LandedIn(hole) => format!(" by a move of the peg now in {hole}"),
        LastMove::Was(jump) => format!(" by {jump}"),
    };
    document.text(format!(
        "At move {}, {} of all games come here{how} or to a mirror image, and {} are lost here:",
        problem.move_number(blunder.position.pegs()),
        chance(blunder.reached),
        chance(blunder.lost)
    ));
    document.drawing(problem.board().draw_numbered(blunder.position, None));

    let mut rows = Vec::new();
    for judged in &blunder.moves {
        let effect = if judged.keeps_win {
            "keeps it"
        } else {
            "loses it"
        };
        rows.push([
            judged.jump.to_string(),
            chance(judged.chance),
            effect.to_string(),
        ]);
    }
    document.table(["move", "probability", "the win"], rows);
}
