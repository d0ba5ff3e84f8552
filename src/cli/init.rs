//! `init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use peglab_engine::error::{Error, Result};

use super::console::print;
use crate::experiment::{Experiment, ExperimentFile, TEMPLATE};

pub fn init(path: &Path, from: Option<&Path>) -> Result<()> {
    let original = match from {
        Some(from) => ExperimentFile::find(from)?,
        None => ExperimentFile::from_text("template", TEMPLATE),
    };
    let has_moved = original.folder.is_some() && original.folder.as_deref() != path.parent();
    let text = original.source.text.clone();
    let command = Experiment::read(original)?.kind.name();

    let mut file = create(path).map_err(|cause| {
        Error::input(format!("cannot create `{}`: {cause}", path.display()))
            .help("give the path of a new file; `init` replaces nothing")
    })?;
    file.write_all(text.as_bytes())
        .map_err(|cause| Error::unwritable(path, cause))?;

    let warning = if has_moved {
        " Any path in it now starts from its new folder."
    } else {
        ""
    };
    let path = path.display();
    print(&format!(
        "Wrote {path}.{warning} Edit it, then: peglab {command} {path}"
    ))
}

fn create(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)
}
