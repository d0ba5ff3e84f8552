//! From flags to a request.

use std::path::{Path, PathBuf};

use super::args::{Design, Problem};
use crate::error::{Error, Result};
use crate::experiment::{Place, Request, find, load_board};
use crate::input::Given;
use crate::limits::Progress;

pub fn flags<'a>(name: &str, values: impl IntoIterator<Item = &'a String>) -> Vec<Given> {
    values
        .into_iter()
        .map(|value| Given::named(name, value))
        .collect()
}

impl Problem {
    pub fn place(&self) -> Result<Place> {
        Ok(Place {
            boards: flags("--board", &self.board)
                .iter()
                .map(|board| load_board(board, Path::new("")))
                .collect::<Result<_>>()?,
            starts: flags("--start", &self.start),
            pegs: flags("--pegs", &self.pegs),
            goal: flags("--goal", &self.goal).pop(),
        })
    }

    /// The experiment, if there is one, on this problem, and its usual results folder.
    pub fn request(
        &self,
        experiment: Option<&Path>,
        command: &str,
        observer: &Progress,
    ) -> Result<(Request, PathBuf)> {
        let (mut request, folder) = match experiment.map(find).transpose()? {
            None => (Request::default(), Path::new("scratch").join(command)),
            Some(found) => {
                if found.folder.is_none() {
                    observer.notice(format!("using the built-in experiment `{0}`; `peglab init FILE --from {0}` makes a copy to edit", found.stem));
                }
                let stem = found.stem.clone().into();
                (Request::read(found)?, stem)
            }
        };
        request.place.set(self.place()?);
        Ok((request, Path::new("results").join(folder)))
    }
}

impl Design {
    pub fn request(&self, problem: &Problem, observer: &Progress) -> Result<(Request, PathBuf)> {
        let (mut request, folder) = problem.request(self.experiment.as_deref(), "run", observer)?;
        if let Some(experiment) = self.experiment.as_ref().filter(|_| request.train.is_some()) {
            return Err(Error::input("this is a training experiment")
                .help(format!("use `peglab train {}`", experiment.display())));
        }
        request.is_trusted = self.allow_external;
        request.set_policies(flags("--policy", &self.policy));
        request.set_sampling(
            flags("--games", &self.games).pop(),
            flags("--seed", &self.seed),
        );
        request.exact = flags("--exact", &self.exact).pop().or(request.exact);
        Ok((request, folder))
    }
}
