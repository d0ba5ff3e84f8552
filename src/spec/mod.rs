//! The policy notation: from text to policies.
//!
//! `syntax` reads text into a [`Template`], which may hold sweeps. A [`Compiler`] turns a template
//! and a value for each sweep into a policy for one problem. Both go by the table in `catalog`.

mod arguments;
mod catalog;
mod compile;
mod cursor;
mod supplies;
mod sweep;
mod syntax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use arguments::Compiled;
pub(crate) use catalog::POLICIES;
pub(crate) use compile::Compiler;
pub(crate) use supplies::Sources;
pub(crate) use syntax::Template;

use crate::error::Result;
use crate::game::Problem;
use crate::policy::Policy;

/// The policy that `text` names, such as `switch(at = 10)`, made for `problem` and for no other.
///
/// # Errors
/// If the text is not one policy, or the policy does not suit the board.
pub fn parse_policy(text: &str, problem: &Problem) -> Result<Arc<dyn Policy>> {
    Ok(compile_one(text, problem)?.policy)
}

pub(crate) fn compile_one(text: &str, problem: &Problem) -> Result<Compiled> {
    let template = Template::parse(text)?;
    template.refuse_sweeps()?;
    Compiler::new(problem, &mut Sources::default()).compile(&template, &[])
}
