//! `plot`.

use std::path::Path;

use super::console::print;
use crate::bounds;
use crate::error::{Error, Result};
use crate::experiment::{Folder, RECORD, Request, find};
use crate::input::read_source;
use crate::report::{self, Context, Sheet, Sheets, TABLES};

pub fn plot(dir: &Path) -> Result<()> {
    let read = |name: &&str| {
        Ok((
            name.to_string(),
            Sheet::parse(read_source(&dir.join(name), bounds::DATA_BYTES)?)?,
        ))
    };
    let sheets: Sheets = TABLES
        .iter()
        .filter(|name| dir.join(name).exists())
        .map(read)
        .collect::<Result<_>>()?;
    let mut context = Context::default();
    if dir.join(RECORD).exists() {
        let request = Request::read(find(&dir.join(RECORD))?)?;
        context = Context {
            title: request.title,
            boards: request
                .place
                .boards
                .into_iter()
                .map(|given| given.board)
                .collect(),
        };
    }
    let charts = report::draw(&sheets, &context)?;
    if charts.is_empty() {
        return Err(Error::input(format!(
            "there are no results to draw in `{}`",
            dir.display()
        ))
        .help("give a folder that peglab wrote, with a file such as summary.csv in it"));
    }
    Folder::claim(dir)?.add_to_results(&charts)?;
    let names: Vec<&str> = charts
        .keys()
        .map(String::as_str)
        .filter(|name| name.ends_with(".png"))
        .collect();
    print(&format!(
        "Drew {} in {}, each also as SVG.",
        names.join(", "),
        dir.display()
    ))
}
