//! `plot`.

use std::path::Path;

use super::console::print;
use crate::error::Result;
use crate::job;

pub fn plot(folder: &Path) -> Result<()> {
    let mut names = job::redraw(folder)?;
    names.retain(|name| name.ends_with(".png"));
    print(&format!(
        "Drew {} in {}, each also as SVG.",
        names.join(", "),
        folder.display()
    ))
}
