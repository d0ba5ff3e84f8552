//! The policy notation: from text to policies.
//!
//! ```text
//! text --parser, formula--> Template --Compiler--> a policy and its `spec`
//! ```
//!
//! A [`Template`] (in `tree`) knows no board, and may hold sweeps. A [`Compiler`] turns a template
//! and a value for each sweep into a policy for one problem. Both go by the table in `catalog`.

mod arguments;
mod catalog;
mod compile;
mod context;
mod cursor;
mod formula;
mod guard;
mod holes;
mod items;
mod mistakes;
mod parser;
#[cfg(test)]
mod rule_tests;
mod sets;
mod stand_in;
mod sweep;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod vocabulary;
mod wrapping;

use std::sync::Arc;

pub use arguments::Compiled;
pub use catalog::POLICIES;
pub use compile::Compiler;
pub use context::Sources;
pub use guard::only_on_board;
pub use holes::BUILT_IN_SETS;
pub use sets::{NamedSet, Sets};
pub use tree::{Role, Template};
pub use vocabulary::FUNCTIONS;
pub use wrapping::Sweep;

use crate::error::Result;
use crate::game::{Notation, Problem};
use crate::policy::Policy;

/// The policy that `text` names, such as `switch(at = 10)`, made for `problem`.
///
/// A policy that needs only the rules, such as `random` or `maximize(moves)`, plays any problem.
/// One that knows the board, such as `maximize(corners)` or a model, plays any start and goal on a
/// board of that shape, unless it names the set `start` or `goal` and so keeps to its own. `optimal`
/// and `safest` keep to one board and goal, and `external` to one problem. To play a policy where
/// it does not fit is an error of the kind
/// [`Input`](crate::ErrorKind::Input).
///
/// ```
/// # use peglab_engine as peglab;
/// use peglab::{Problem, parse_policy, play};
///
/// let triangle = Problem::parse("triangle", "1", "any")?;
/// let policy = parse_policy("minimize(corners)", &triangle)?;
/// assert!(play(&triangle, &*policy, 100, 0).is_ok());
///
/// let english = Problem::parse("english", "centre", "any")?;
/// assert!(play(&english, &*policy, 100, 0).is_err());
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If the text is not one policy, or the policy does not suit the board.
pub fn parse_policy(text: &str, problem: &Problem) -> Result<Arc<dyn Policy>> {
    Ok(compile_one(text, problem)?.policy)
}

pub(crate) fn compile_one(text: &str, problem: &Problem) -> Result<Compiled> {
    compile_in(Notation::Standard, text, problem)
}

/// One policy, whose holes are in this `notation`.
pub fn compile_in(notation: Notation, text: &str, problem: &Problem) -> Result<Compiled> {
    let mut sources = Sources {
        sets: Sets::new(&[], notation)?,
        ..Sources::default()
    };
    let template = Template::parse(text)?;
    template.refuse_sweeps()?;
    Compiler::new(problem, &mut sources).compile(&template, &[])
}
