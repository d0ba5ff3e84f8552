//! Where a policy throws the win away.

use peglab::{Blunder, Error, Jump, LastMove, Picture, Symmetry};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fault::Fault;
use crate::form::{Form, Setup};
use crate::holes::{jump, jumps};
use crate::route::Router;
use crate::rule::Rule;
use crate::watcher::{MOST_TIME, limits};

/// Enough for random play on the English board.
const MOST_POSITIONS: u64 = 40_000_000;

#[derive(Deserialize)]
pub struct Why {
    setup: Setup,
    rule: Rule,
}

impl Why {
    pub fn explain(&self) -> Result<Value, Box<Fault>> {
        let mut form = Form::of(&self.setup);
        let (puzzle, name) = form.puzzle()?;
        let problem = puzzle.as_problem().map_err(Fault::of)?;
        let policy = self.rule.policy(problem)?;
        self.rule.write(&mut form);
        let command = form.command("explain", &[]);
        let refusal = |error| Fault::of_exact_work(error, &command, problem.start().pegs());
        let limits = limits(MOST_TIME).with_positions(MOST_POSITIONS);
        let explanation = peglab::explain(problem, &*policy, &limits).map_err(refusal)?;

        let by_move = explanation.by_move.iter().map(|survival| {
            json!({"stillWinnable": survival.still_winnable, "thrownAway": survival.thrown_away})
        });
        let router = Router {
            problem,
            policy: &*policy,
            limits: &limits,
        };
        let blunders = explanation.blunders.iter();
        let blunders: Result<Value, Error> = blunders.map(|one| show(&router, one)).collect();
        Ok(json!({
            "puzzle": name,
            "byMove": Value::from_iter(by_move),
            "blunders": blunders.map_err(refusal)?,
            "command": command,
        }))
    }
}

fn show(router: &Router<'_>, blunder: &Blunder) -> Result<Value, Error> {
    let problem = router.problem;
    let played = Vec::from_iter(blunder.likeliest_loss().map(|judged| judged.jump));
    let saving: Vec<Jump> = blunder.saving_moves().collect();
    let losing = blunder.moves.iter().filter(|judged| !judged.keeps_win);
    let losing = losing.map(|judged| json!({"jump": jump(judged.jump), "chance": judged.chance}));
    let arrival = match blunder.last_move {
        LastMove::Any => None,
        LastMove::CannotGoOn => Some("the peg that has just moved cannot jump again".to_string()),
        LastMove::LandedIn(hole) => Some(format!("the peg in {hole} has just moved")),
        LastMove::Was(last) => Some(format!("the last move was {last}")),
    };
    Ok(json!({
        "svg": Picture::bare(problem.board(), blunder.position, &played, &saving).svg(),
        "route": router.route(blunder)?.as_deref().map(jumps),
        "arrival": arrival,
        "hasImages": has_images(router, blunder),
        "move": problem.move_number(blunder.position.pegs()),
        "reached": blunder.reached,
        "lost": blunder.lost,
        "losing": Value::from_iter(losing),
        "saving": jumps(&saving),
    }))
}

/// Whether its chances are also those of other positions, which neither the start, the goal nor
/// the policy tells from it.
fn has_images(
    Router {
        problem, policy, ..
    }: &Router<'_>,
    blunder: &Blunder,
) -> bool {
    let last_holes = match blunder.last_move {
        LastMove::Any | LastMove::CannotGoOn => Vec::new(),
        LastMove::LandedIn(hole) => vec![hole],
        LastMove::Was(last) => vec![last.from, last.over, last.to],
    };
    let is_shared = |own: &&Symmetry| problem.has_image(own, problem) && policy.has_symmetry(own);
    let moves_it = |own: &Symmetry| {
        !own.keeps(blunder.position) || last_holes.iter().any(|&hole| own.of_hole(hole) != hole)
    };
    let symmetries = problem.board().symmetries().iter();
    symmetries.filter(is_shared).any(moves_it)
}
