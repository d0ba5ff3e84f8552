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
    /// What each sweep does, such as the `corners` that it multiplies. A table does not keep these.
    pub sweep_names: Vec<String>,
}

impl Variant {
    /// The label, and the values of its sweeps: `delayed: at = 10`, `tidy: corners = 2`.
    pub fn name(&self) -> String {
        self.name_with(&self.sweep_names)
    }

    /// Whether others are set against it, if it comes first. One value of a sweep is as good as another.
    pub fn can_be_baseline(&self) -> bool {
        self.parameters.is_empty()
    }

    /// Its name from a table alone, and so what a table calls it: `tidy: #1 = 2`.
    pub fn name_by_columns(&self) -> String {
        self.name_with(&[])
    }

    /// A sweep that has none of these `names` goes by its column.
    pub fn name_with(&self, names: &[String]) -> String {
        if self.parameters.is_empty() {
            return self.label.clone();
        }
        let mut values = Vec::new();
        for (index, (column, value)) in self.parameters.iter().enumerate() {
            let name = names.get(index).cloned();
            let name = name.unwrap_or_else(|| parameter_name(column));
            values.push(format!("{name} = {}", Formula::write_number(*value)));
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
