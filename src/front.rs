//! What only our own fronts need: the program, the Python package and the page. It may change in
//! any release.

pub use peglab_engine::error::Setting;
pub use peglab_engine::policy::Checked;

#[cfg(feature = "cli")]
pub use crate::cli::{main as command_line, main_with as command_line_with};
pub use crate::experiment::Round;
#[cfg(feature = "png")]
pub use crate::render::Pixels;
pub use crate::render::json;

use crate::tasks::Kind;

/// The name and the help of each setting of a `kind` of job.
pub fn keywords(kind: &str) -> Vec<(&'static str, String)> {
    let kinds = Kind::ALL.into_iter().filter(|known| known.name() == kind);
    kinds
        .flat_map(Kind::keys)
        .filter_map(|key| Some((key.name, key.full_help()?)))
        .collect()
}
