//! Words for the swept numbers that the tables only count, as `param_1`, `param_2`, ….
//!
//! In `maximize(moves - 2..3 * corners)`, the sweep is the "weight of corners". Only the experiment
//! knows that, so results without their record call it "swept number #1".

use std::collections::HashMap;

use peglab_engine::spec::{POLICIES, Role, Template};

use crate::table::{PARAMETER_PREFIX, Variant, parameter_name};

/// What the sweeps of an experiment do, by their policy's label and their column.
#[derive(Default)]
pub struct Roles(HashMap<(String, String), Role>);

/// What one swept number is called.
#[derive(Clone)]
pub struct SweepName {
    /// Before its value, in the caption of a row: `corners`.
    short: String,
    /// On an axis: `weight of corners`.
    pub long: String,
}

impl Roles {
    pub fn add(&mut self, label: &str, template: &Template) {
        for (place, (column, role)) in (1..).zip(template.columns().zip(template.roles())) {
            let Some(role) = role else {
                continue;
            };
            let key = |column: String| (label.to_string(), column);
            // It goes by its place if a sweep of the slip or the opening has taken its column.
            if let Role::Argument(argument) = role {
                let own = Role::Argument(format!("own {argument}"));
                self.0
                    .insert(key(format!("{PARAMETER_PREFIX}{place}")), own);
            }
            self.0.insert(key(column.to_string()), role.clone());
        }
    }

    /// One for each of the parameters of `variant`.
    pub fn names(&self, variant: &Variant) -> Vec<SweepName> {
        let mut names: Vec<SweepName> = Vec::new();
        for (column, _) in &variant.parameters {
            let parameter = parameter_name(column);
            let mut name = match self.0.get(&(variant.label.clone(), column.clone())) {
                Some(Role::Argument(argument)) => SweepName::plain(argument),
                Some(Role::Weight(term)) => SweepName::of_weight(term),
                Some(Role::Divisor(term)) => SweepName::plain(&format!("divisor of {term}")),
                Some(Role::Threshold(term)) => SweepName::plain(&format!("threshold of {term}")),
                None => SweepName::plain(&parameter),
            };
            if names.iter().any(|earlier| earlier.short == name.short) {
                name.short += &format!(" ({parameter})");
                name.long += &format!(" ({parameter})");
            }
            names.push(name);
        }
        names
    }
}

/// What a chart calls a row: its label and swept values, or its `spec` if the label is only the
/// text of the whole sweep.
pub fn caption(variant: &Variant, names: &[SweepName]) -> String {
    let label = &variant.label;
    if variant.parameters.is_empty() {
        return label.clone();
    }
    if label.ends_with(')') && (label.contains("..") || label.contains('[')) {
        return shortened(&variant.spec);
    }
    variant.name_with(&short_names(names))
}

pub fn short_names(names: &[SweepName]) -> Vec<String> {
    names.iter().map(|name| name.short.clone()).collect()
}

/// A `spec` without what goes without saying: the name of a score, and later arguments at their defaults.
fn shortened(spec: &str) -> String {
    let mut short = spec.replace("(score = ", "(");
    for default in POLICIES.iter().flat_map(|kind| kind.defaults()) {
        for end in [",", ")"] {
            short = short.replace(&format!(", {default}{end}"), end);
        }
    }
    short
}

impl SweepName {
    fn plain(name: &str) -> Self {
        let long = match name {
            "at" => "at: the second policy's first move".to_string(),
            _ if name.starts_with('#') => format!("swept number {name}"),
            _ => name.to_string(),
        };
        let short = name.to_string();
        Self { short, long }
    }

    fn of_weight(term: &str) -> Self {
        Self {
            short: term.to_string(),
            long: format!("weight of {term}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis_labels(sweep: &str) -> Vec<String> {
        let template = Template::parse(sweep).unwrap();
        let mut roles = Roles::default();
        roles.add("swept", &template);
        let columns = template.columns();
        let variant = Variant {
            label: "swept".to_string(),
            parameters: columns.map(|column| (column.to_string(), 0.0)).collect(),
            ..Variant::default()
        };
        let names = roles.names(&variant);
        names.into_iter().map(|name| name.long).collect()
    }

    #[test]
    fn a_caption_leaves_out_defaults() {
        let spec = "switch(at = 9, before = random, after = max-next-moves)";
        assert_eq!(shortened(spec), "switch(at = 9)");
        let spec =
            "switch(at = 9, before = random, after = softmax(score = moves, temperature = 10))";
        let short = "switch(at = 9, after = softmax(moves, temperature = 10))";
        assert_eq!(shortened(spec), short);
    }

    #[test]
    fn a_swept_number_is_named_by_what_it_does() {
        let cases: [(&str, &[&str]); 9] = [
            ("maximize(2 * moves + [2] * pairs)", &["weight of pairs"]),
            ("maximize(moves + 1..2)", &["swept number #1"]),
            (
                "maximize(0..2 * moves - 0..2 * corners)",
                &["weight of moves", "weight of corners"],
            ),
            ("maximize(2 * moves + -1..1 * pairs)", &["weight of pairs"]),
            (
                "maximize(count(1, 2) * [-1, 0.5])",
                &["weight of count(1, 2)"],
            ),
            (
                "maximize(moves + [1, 2] * (pairs - pegs))",
                &["weight of (pairs - pegs)"],
            ),
            ("maximize(pairs + moves / [1, 2])", &["divisor of moves"]),
            (
                "prefer(isolated <= 1..2, moves)",
                &["threshold of isolated"],
            ),
            (
                "epsilon([0, 1], epsilon([0, 0.5], random))",
                &["rate", "rate (#2)"],
            ),
        ];
        for (sweep, expected) in cases {
            assert_eq!(axis_labels(sweep), expected, "{sweep}");
        }
    }
}
