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
