//! What only our own fronts need: the program, the Python package and the page. It may change in
//! any release.

use std::sync::Arc;

pub use peglab_engine::error::Setting;
use peglab_engine::error::{Result, Source};
use peglab_engine::game::Problem;
pub use peglab_engine::policy::Checked;
use peglab_engine::policy::Policy;
use peglab_engine::spec::Compiled;

#[cfg(feature = "cli")]
pub use crate::cli::{main as command_line, main_with as command_line_with};
pub use crate::experiment::{
    FoundRule, Rounds, Standing, files_of, overridden, save_files, without_policies,
};
#[cfg(feature = "png")]
pub use crate::render::Pixels;
pub use crate::render::json;
pub use crate::settings::handicaps::read_handicap;

use crate::plan::boards::read_board_text;
use crate::render::TrainedModel;
use crate::tasks::Kind;

/// The name and the help of each setting of a `kind` of job.
pub fn keywords(kind: &str) -> Vec<(&'static str, String)> {
    let kinds = Kind::ALL.into_iter().filter(|known| known.name() == kind);
    kinds
        .flat_map(Kind::keys)
        .filter_map(|key| Some((key.name, key.full_help()?)))
        .collect()
}

/// The `text` of a drawing or a board file, as the value of an experiment's `board`. Its pegs must
/// be beyond doubt unless the experiment `has_start` of its own.
pub fn pasted_board(text: &str, has_start: bool) -> Result<toml::Value> {
    let source = Source {
        name: "the drawing".to_string(),
        text: text.to_string(),
    };
    let given = read_board_text(source, "drawing")?;
    if !has_start {
        given.usual_start()?;
    }
    Ok(given.to_stated_toml())
}

/// The `policy` as a run with this `slip` and `opening` plays it, game for game.
pub fn handicapped(
    policy: Arc<dyn Policy>,
    slip: Option<&str>,
    opening: Option<&str>,
) -> Result<Arc<dyn Policy>> {
    let handicap = read_handicap(slip, opening)?;
    let mut compiled = Compiled {
        policy,
        spec: String::new(),
        runs_program: false,
    };
    if slip.is_some() {
        compiled = compiled.with_slip(handicap.slip);
    }
    if opening.is_some() {
        compiled = compiled.with_opening(handicap.opening);
    }
    Ok(compiled.policy)
}

/// The policy that the `bytes` of a model's file describe, for the board of `problem`.
pub fn model_policy(name: String, bytes: Vec<u8>, problem: &Problem) -> Result<Arc<dyn Policy>> {
    TrainedModel::new(name, bytes, problem.clone()).policy()
}
