//! The limit on the rows of an experiment.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};

pub fn check_rows(rows: usize) -> Result<()> {
    if rows > bounds::ROWS {
        let message = format!("this experiment has more than {} rows", bounds::ROWS);
        return Err(Error::input(message).help(
            "the rows are starts × policies × sweep values × seeds; \
             cut one of them, or split the experiment",
        ));
    }
    Ok(())
}
