//! What names a policy in a table.

use peglab_engine::formula::Formula;

use super::schema::PARAMETER_PREFIX;

/// A policy of the experiment, with a value for each of its sweeps.
#[derive(Clone, Default)]
pub struct Variant {
    pub label: String,
    pub spec: String,
    /// Each sweep's column, and its value.
    pub parameters: Vec<(String, f64)>,
}

impl Variant {
    /// The label, and the values of its sweeps: `delayed: at = 10`.
    pub fn name(&self) -> String {
        if self.parameters.is_empty() {
            return self.label.clone();
        }
        let mut values = Vec::new();
        for (column, value) in &self.parameters {
            let value = Formula::write_number(*value);
            values.push(format!("{} = {value}", parameter_name(column)));
        }
        format!("{}: {}", self.label, values.join(", "))
    }
}

/// `at` for `param_at`, and `#2` for `param_2`.
pub fn parameter_name(column: &str) -> String {
    let name = column.trim_start_matches(PARAMETER_PREFIX);
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        format!("#{name}")
    } else {
        name.to_string()
    }
}
