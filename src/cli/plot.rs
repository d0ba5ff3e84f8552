//! `plot`.

use std::sync::Arc;

use peglab_engine::error::Result;
use peglab_engine::input;
use peglab_engine::limits::Progress;

use super::args::Plot;
use super::console::{Console, print};
use super::experiment::parse_flag;
use crate::experiment::stored::redraw;
use crate::render::{ChartOptions, Size};
use crate::settings::shared::parse_top;

pub fn plot(args: &Plot) -> Result<()> {
    let options = options(args)?;
    let folder = args.out.as_ref().unwrap_or(&args.dir);
    let progress = Progress::new(Arc::new(Console { is_quiet: false }));
    let mut names = redraw(&args.dir, &options, folder, &progress)?;
    names.retain(|name| name.ends_with(".png"));
    print(&format!(
        "Drew {} in {}, each also as SVG.",
        names.join(", "),
        folder.display()
    ))
}

fn options(args: &Plot) -> Result<ChartOptions> {
    let mut options = ChartOptions::default();
    for label in &args.only {
        options = options.only(label);
    }
    for board in &args.board {
        options = options.board(board);
    }
    for start in &args.start {
        options = options.start(start);
    }
    if let Some(top) = parse_flag("--top", &args.top, parse_top)? {
        options = options.top(top);
    }
    if let Some(size) = parse_flag("--size", &args.size, Size::parse)? {
        options = options.size(size.width, size.height);
    }
    if let Some(title) = parse_flag("--title", &args.title, input::title)? {
        options = options.title(title);
    }
    Ok(options)
}
