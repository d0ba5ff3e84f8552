//! `plot`.

use std::path::Path;
use std::sync::Arc;

use super::console::{Console, print};
use crate::error::Result;
use crate::job;
use crate::limits::Progress;

pub fn plot(folder: &Path) -> Result<()> {
    let progress = Progress::new(Arc::new(Console { is_quiet: false }));
    let mut names = job::redraw(folder, &progress)?;
    names.retain(|name| name.ends_with(".png"));
    print(&format!(
        "Drew {} in {}, each also as SVG.",
        names.join(", "),
        folder.display()
    ))
}
