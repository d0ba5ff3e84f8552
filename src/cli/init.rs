//! `init`.

use std::io::Write;
use std::path::Path;

use super::console::print;
use crate::error::{Error, Result};
use crate::experiment::{Request, TEMPLATE, find};

pub fn init(file: &Path, from: Option<&Path>) -> Result<()> {
    let found = from.map(find).transpose()?;
    let is_moved = found
        .as_ref()
        .and_then(|found| found.folder.as_deref())
        .is_some_and(|folder| Some(folder) != file.parent());
    let (text, command) = match found {
        Some(found) => (
            found.source.text.clone(),
            if Request::read(found)?.train.is_some() {
                "train"
            } else {
                "run"
            },
        ),
        None => (TEMPLATE.to_string(), "run"),
    };
    let created = file
        .parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::File::create_new(file));
    let mut created = created.map_err(|cause| {
        Error::input(format!("cannot create `{}`: {cause}", file.display()))
            .help("give the path of a new file; `init` replaces nothing")
    })?;
    created
        .write_all(text.as_bytes())
        .map_err(|cause| Error::unwritable(file, cause))?;
    let paths = if is_moved {
        " Any path in it now starts from its new folder."
    } else {
        ""
    };
    print(&format!(
        "Wrote {0}.{paths} Edit it, then: peglab {command} {0}",
        file.display()
    ))
}
