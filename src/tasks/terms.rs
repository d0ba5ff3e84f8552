//! What decides the work of a tuning or a training, in the words with which a refusal names it.

use std::collections::BTreeMap;

use peglab_engine::input::quote;

/// Values by their names, such as ``"`trials`"`` or `"the start"`.
pub type Terms = BTreeMap<String, String>;

/// The `keys` of the table of a kind of job.
pub fn of_keys(keys: &toml::Table) -> Terms {
    let mut terms = Terms::new();
    for (key, value) in keys {
        let text = value.as_str().map_or(value.to_string(), str::to_string);
        terms.insert(format!("`{key}`"), text);
    }
    terms
}

/// The first thing that has changed, if any has.
pub fn difference(was: &Terms, now: &Terms) -> Option<String> {
    let mut names = was.keys().chain(now.keys());
    let name = names.find(|&name| was.get(name) != now.get(name))?;
    let shown = |value: Option<&String>| value.map_or("not given".to_string(), |own| quote(own));
    Some(format!(
        "{name} was {} and is now {}",
        shown(was.get(name)),
        shown(now.get(name))
    ))
}
