//! Errors that only mean that a piece of work is left undone.

use crate::error::{ErrorKind, Result};

/// `None` in place of an error of this `kind`.
pub fn unless<T>(kind: ErrorKind, result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == kind => Ok(None),
        Err(error) => Err(error),
    }
}
