//! The best rules on one board, beside the best that any policy can do there.

use peglab_engine::error::{ErrorKind, Result};
use peglab_engine::exact::{AUTO_POSITIONS, Handicap, ceiling};
use peglab_engine::limits::Limits;
use peglab_engine::stats::Rate;
use peglab_engine::tune::{Figures, Objective, Settings, Start, Tuning};

use crate::settings::Exactness;
use crate::tasks::ceilings::most_positions;
use crate::tasks::score::Score;

pub struct Tuned {
    pub tuning: Tuning,
    /// By the starts that it was tuned on, as far as exact work allowed.
    pub ceilings: Vec<f64>,
}

pub fn score_of(figures: &Figures) -> Score {
    let (win_rate, trials) = (figures.win_rate, figures.games);
    let hits = (win_rate * trials as f64).round() as u64;
    let win_interval = if figures.is_exact() {
        Some((win_rate, win_rate))
    } else {
        Rate { hits, trials }.estimate().interval
    };
    Score {
        win_rate: Some(win_rate),
        win_interval,
        mean_pegs: Some(figures.mean_pegs),
        is_exact: figures.is_exact(),
        ..Score::default()
    }
}

pub fn handicap_of(settings: &Settings) -> Handicap {
    Handicap {
        opening: settings.opening,
        slip: settings.slip,
    }
}

/// Without a slip or an opening, a ceiling is just whether the start can be won.
pub fn wants_ceilings(settings: &Settings) -> bool {
    handicap_of(settings) != Handicap::default()
}

impl Tuned {
    /// A stop while the ceilings are sought counts as one of the tuning.
    pub fn with_ceilings(mut tuning: Tuning, limits: &Limits) -> Result<Self> {
        let mut ceilings = Vec::new();
        if wants_ceilings(&tuning.settings) && !tuning.was_stopped {
            match add_ceilings(&mut ceilings, &tuning.starts, &tuning.settings, limits) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => tuning.was_stopped = true,
                Err(error) if is_too_much(error.kind()) => {
                    let problem = &tuning.starts[ceilings.len()].problem;
                    limits.progress.notice(format!(
                        "no ceiling for {problem}: it is too much exact work for `tune`; `run` with the \
                         same slip and opening goes further"
                    ));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Self { tuning, ceilings })
    }

    /// The score of a policy that reached every ceiling, if the score is a win rate.
    pub fn ceiling(&self) -> Option<f64> {
        let Tuning {
            settings, starts, ..
        } = &self.tuning;
        if settings.objective != Objective::Wins || self.ceilings.len() < starts.len() {
            return None;
        }
        let reaching = |&win_rate: &f64| Figures {
            win_rate,
            ..Figures::default()
        };
        let figures: Vec<Figures> = self.ceilings.iter().map(reaching).collect();
        Some(settings.score(starts, &figures))
    }
}

pub fn is_too_much(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::TooManyPositions | ErrorKind::OutOfMemory)
}

/// Adds those of `starts` in order, and ends at the first that fails, since the rest are about as large.
pub fn add_ceilings(
    ceilings: &mut Vec<f64>,
    starts: &[Start],
    settings: &Settings,
    limits: &Limits,
) -> Result<()> {
    // They share what a run allows one start, lest they take longer than the search.
    let allowed = most_positions(&starts[0].problem, Exactness::Auto).unwrap_or_default();
    let positions = (allowed / starts.len() as u64).max(AUTO_POSITIONS);
    let limits = limits.clone().with_fewer_positions(positions);
    for (index, Start { problem, .. }) in starts.iter().enumerate() {
        let is_image = |other: &Start| {
            let mut symmetries = problem.board().symmetries().iter();
            symmetries.any(|symmetry| problem.has_image(symmetry, &other.problem))
        };
        let image = starts[..index].iter().position(is_image);
        ceilings.push(match image {
            Some(image) => ceilings[image],
            None => ceiling(problem, settings.slip, settings.opening, &limits)?,
        });
    }
    Ok(())
}
