//! The best rules that a search has found.

mod figures;
mod search;

use peglab_engine::game::Problem;
use peglab_engine::tune::{Finalist, Objective, Over, Settings, Start, Tuning};

use super::results::{Tuned, handicap_of, wants_ceilings};
use super::set::set_result;
use crate::plan::Plan;
use crate::render::Document;
use crate::render::words::{chance, is_certain, plural};
use crate::tasks::ceilings::in_words;
use crate::tasks::run::prose::hopeless::name_hopeless;
use figures::{figure, share_of_ceiling};

const RANKS_ON_SCREEN: usize = 5;

/// The screen has the best rule and one table; of several boards, a line for each.
pub fn of_tunings(plan: &Plan, tunings: &[Tuned]) -> Document {
    let mut screen = Document::default();
    if tunings.len() > 1 {
        list_boards(&mut screen, plan, tunings);
    }
    let mut details = Document::default();
    for tuned in tunings {
        let document = if tunings.len() > 1 {
            &mut details
        } else {
            &mut screen
        };
        describe_best(document, plan, tuned);
        add_details(&mut details, plan, tuned);
    }
    screen.add_details(details);
    screen
}

fn list_boards(document: &mut Document, plan: &Plan, tunings: &[Tuned]) {
    let row = |tuned: &Tuned| {
        let best = &tuned.tuning.finalists[0];
        let score = figure(tuned.tuning.settings.objective, best.score, &best.figures);
        let (wins, pegs) = match tuned.tuning.settings.objective {
            Objective::Wins => (score, String::new()),
            Objective::Pegs => (String::new(), score),
        };
        let share = share_of_ceiling(tuned, best);
        [title(plan, tuned), wins, share, pegs, best.spec.clone()]
    };
    document.text("The best rule for each board:");
    let header = ["tuned on", "wins", "of ceiling", "mean pegs", "policy"];
    document.table(header, tunings.iter().map(row));
}

/// The best rule, and the one table that says most of it.
fn describe_best(document: &mut Document, plan: &Plan, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    let best = &tuning.finalists[0];
    document.heading(title(plan, tuned));
    if let Some(caveat) = of_hopeless_starts(tuning) {
        document.text(caveat);
    }
    document.text("The best rule:");
    document.drawing(format!("  {}", best.spec));
    document.text(&best.sentence);
    document.text(verdict(tuning, &tuning.settings));
    compare_with_ceiling(document, tuned);
    if plan.is_of_set() {
        let mut set = set_result(plan, tuned);
        set.policies.truncate(1);
        set.describe(document, 0, "tuning.csv");
    } else if tuning.best_by_terms().len() > 1 {
        list_by_terms(document, tuned);
    } else {
        list_runners_up(document, tuned);
    }
    say_how_to_play(document, tuning);
}

fn add_details(document: &mut Document, plan: &Plan, tuned: &Tuned) {
    let tuning = &tuned.tuning;
    if let shorter @ [_, _, ..] = &tuning.best_by_terms()[..] {
        if plan.is_of_set() {
            list_by_terms(document, tuned);
        }
        for finalist in &shorter[..shorter.len() - 1] {
            let terms = plural(finalist.terms, "term");
            document.text(format!("{terms}. {}", finalist.sentence));
        }
    }
    search::describe(document, plan, tuned);
}

fn title(plan: &Plan, tuned: &Tuned) -> String {
    if plan.is_of_set() {
        set_result(plan, tuned).heading()
    } else {
        heading(&tuned.tuning.starts)
    }
}

pub fn heading(starts: &[Start]) -> String {
    match starts {
        [start] => start.problem.to_string(),
        starts => {
            let board = starts[0].problem.board().name();
            format!("{board} from {} starts", starts.len())
        }
    }
}

/// Which of the starts that were asked for cannot be won, and what the search did about it.
fn of_hopeless_starts(tuning: &Tuning) -> Option<String> {
    let hopeless: Vec<&Problem> = tuning.hopeless.iter().collect();
    if hopeless.is_empty() {
        return None;
    }
    if tuning.is_hopeless() {
        let names = name_hopeless(&hopeless, hopeless.len());
        return Some(format!(
            "{names}, so the rules are scored by the pegs that they leave."
        ));
    }
    let names = name_hopeless(&hopeless, hopeless.len() + tuning.starts.len());
    Some(format!("{names}.\nThe rules are tuned on the rest."))
}

/// The best rule's score, in words.
fn verdict(tuning: &Tuning, settings: &Settings) -> String {
    let best = &tuning.finalists[0];
    let score = figure(settings.objective, best.score, &best.figures);
    let always_wins = best.figures.iter().all(|own| is_certain(own.win_rate));
    let is_exact = best.figures.iter().all(|own| own.is_exact());
    let starts = match (tuning.starts.len(), settings.over) {
        (1, _) => "",
        _ if is_exact && always_wins => " from any of the starts that it was tuned on",
        (_, Over::Mean) => ", as a mean over the starts that it was tuned on",
        (_, Over::Worst) => " from the worst of the starts that it was tuned on",
    };
    let subject = match settings.opening {
        _ if settings.slip > 0.0 => format!("With {} it", in_words(handicap_of(settings))),
        0 => "It".to_string(),
        moves => format!("After {} it", plural(moves, "random move")),
    };
    match settings.objective {
        _ if is_exact && always_wins => format!("{subject} never loses{starts}."),
        Objective::Pegs => format!("{subject} leaves {score} pegs{starts}."),
        Objective::Wins if best.score == 0.0 => format!(
            "{subject} wins no game{starts}, and nor does any other finalist, so it is only the \
             simplest. Tuning for the objective `pegs` would tell them apart."
        ),
        Objective::Wins => format!("{subject} wins {score}{starts}."),
    }
}

fn compare_with_ceiling(document: &mut Document, tuned: &Tuned) {
    let part = share_of_ceiling(tuned, &tuned.tuning.finalists[0]);
    if let Some(ceiling) = tuned.ceiling().filter(|_| !part.is_empty()) {
        document.text(format!(
            "That is {part} of the ceiling: no policy can win more than {}.",
            chance(ceiling)
        ));
    }
}

fn say_how_to_play(document: &mut Document, tuning: &Tuning) {
    let settings = &tuning.settings;
    if !wants_ceilings(settings) {
        return;
    }
    let mut flags = String::new();
    if settings.slip > 0.0 {
        flags += &format!(" --slip {}", settings.slip);
    }
    if settings.opening > 0 {
        flags += &format!(" --opening {}", settings.opening);
    }
    let policy = tuning.finalists[0].spec.replace('\'', r"'\''");
    document.text("To play it so, give `peglab run` the same board and starts, and:");
    document.drawing(format!("  --policy '{policy}'{flags}"));
}

fn list_by_terms(document: &mut Document, tuned: &Tuned) {
    document.text("The best rule for each number of terms, where one more term does better:");
    let best = tuned.tuning.best_by_terms().into_iter();
    list_rules(
        document,
        tuned,
        "terms",
        best.map(|rule| (rule.terms, rule)),
    );
}

fn list_runners_up(document: &mut Document, tuned: &Tuned) {
    let finalists = &tuned.tuning.finalists;
    if finalists.len() > 1 {
        list_rules(
            document,
            tuned,
            "rank",
            (1..=RANKS_ON_SCREEN).zip(finalists),
        );
    }
}

/// Each of the `rules` has a number, which the table calls `what`.
fn list_rules<'a>(
    document: &mut Document,
    tuned: &Tuned,
    what: &str,
    rules: impl Iterator<Item = (usize, &'a Finalist)>,
) {
    let row = |(number, rule): (usize, &Finalist)| {
        [
            number.to_string(),
            figure(tuned.tuning.settings.objective, rule.score, &rule.figures),
            share_of_ceiling(tuned, rule),
            rule.spec.clone(),
        ]
    };
    document.table([what, "score", "of ceiling", "policy"], rules.map(row));
}
