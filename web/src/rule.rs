//! A policy under a slip and an opening.

use std::sync::Arc;

use peglab::front::{handicapped, read_handicap};
use peglab::{Policy, Problem};
use serde::Deserialize;

use crate::fault::Fault;
use crate::form::Form;

/// In the command line's words. A slip or an opening that is empty is none.
#[derive(Deserialize)]
pub struct Rule {
    policy: String,
    slip: String,
    opening: String,
}

impl Rule {
    pub fn policy(&self, problem: &Problem) -> Result<Arc<dyn Policy>, Box<Fault>> {
        let plain = peglab::parse_policy(&self.policy, problem)
            .map_err(|error| Fault::in_field(error, "policy", &self.policy))?;
        let [slip, opening] = [&self.slip, &self.opening]
            .map(|text| Some(text.as_str()).filter(|text| !text.is_empty()));
        read_handicap(slip, None).map_err(|error| Fault::in_field(error, "slip", &self.slip))?;
        handicapped(plain, slip, opening)
            .map_err(|error| Fault::in_field(error, "opening", &self.opening))
    }

    /// Adds its flags to the commands of `form`.
    pub fn write(&self, form: &mut Form) {
        form.set_policies(std::slice::from_ref(&self.policy));
        form.set("slip", &self.slip);
        form.set("opening", &self.opening);
    }
}
