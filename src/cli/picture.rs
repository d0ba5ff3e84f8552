//! `--picture`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Board, Game};
use peglab_engine::input::quote;
use peglab_engine::limits::Limits;

use crate::render::Picture;
use crate::store::folder::write_picture;

type Drawer = fn(&Board, &Game) -> Result<Vec<u8>>;

const FORMATS: [(&str, Drawer); 3] = [
    ("png", |board, game| Picture::of_game(board, game).png()),
    ("svg", |board, game| {
        Ok(Picture::of_game(board, game).svg().into())
    }),
    ("gif", Picture::animation),
];

/// Where a game is to be drawn.
pub struct PictureFile<'a> {
    path: &'a Path,
    draw: Drawer,
}

impl<'a> PictureFile<'a> {
    /// Refuses what could not be written for so many `games`, before any work is done.
    pub fn of_flag(path: &'a Option<PathBuf>, games: usize) -> Result<Option<Self>> {
        let Some(path) = path else {
            return Ok(None);
        };
        let draw = drawer_for(path)?;
        if games != 1 {
            let message = format!("a picture shows one game, not {games}");
            return Err(Error::input(message).help("give one board, one start and one goal"));
        }
        check_place(path)?;
        Ok(Some(Self { path, draw }))
    }

    pub fn write(&self, board: &Board, game: &Game, limits: &Limits) -> Result<()> {
        let bytes = (self.draw)(board, game)?;
        write_picture(self.path, &bytes, &limits.progress)?;
        let whereabouts = format!("the picture is in {}", self.path.display());
        limits.progress.notice(whereabouts);
        Ok(())
    }
}

fn drawer_for(path: &Path) -> Result<Drawer> {
    let extension = path.extension().unwrap_or_default();
    for (known, draw) in FORMATS {
        if extension.eq_ignore_ascii_case(known) {
            return Ok(draw);
        }
    }
    let name = quote(&path.to_string_lossy());
    let fix = "end its name in .png or .svg for a strip of boards, or in .gif for an animation";
    Err(Error::input(format!("{name} is no kind of picture that peglab draws")).help(fix))
}

fn check_place(path: &Path) -> Result<()> {
    let name = quote(&path.to_string_lossy());
    if let Some(folder) = path.parent()
        && !folder.as_os_str().is_empty()
        && !folder.is_dir()
    {
        let message = format!("there is no folder to hold {name}");
        return Err(Error::input(message).help("make it first"));
    }
    let why = match path.metadata() {
        Ok(found) if found.is_dir() => "it is a folder".to_string(),
        Err(cause) if cause.kind() != ErrorKind::NotFound => cause.to_string(),
        _ => return Ok(()),
    };
    Err(Error::input(format!("cannot write {name}: {why}")).help("give the picture another name"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::seeded;
    use crate::damage::{check, damaged};

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn any_name_is_taken_or_refused(name in damaged(&["win.png", "./a.b.GIF", "none/win.svg"])) {
            let path = Some(PathBuf::from(name));
            check("", |_| PictureFile::of_flag(&path, 1));
        }
    }
}
