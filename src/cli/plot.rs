//! `plot`.

use std::sync::Arc;

use super::args::Plot;
use super::console::{Console, print};
use crate::error::Result;
use crate::input::{Given, count};
use crate::limits::Progress;
use crate::report::{ChartOptions, Size};
use crate::{bounds, job};

pub fn plot(args: &Plot) -> Result<()> {
    let options = options(args)?;
    let folder = args.out.as_ref().unwrap_or(&args.dir);
    let progress = Progress::new(Arc::new(Console { is_quiet: false }));
    let mut names = job::redraw(&args.dir, &options, folder, &progress)?;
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
    if let Some(top) = &args.top {
        let allowed = 1..=bounds::ROWS as u64;
        let top = Given::named("--top", top)
            .parse(|text| count("the number of policies", text, allowed))?;
        options = options.top(top as usize);
    }
    if let Some(size) = &args.size {
        let size = Given::named("--size", size).parse(Size::parse)?;
        options = options.size(size.width, size.height);
    }
    if let Some(title) = &args.title {
        options = options.title(title);
    }
    Ok(options)
}
