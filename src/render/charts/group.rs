//! Gathering the rows of a table that belong together.

use std::collections::HashMap;
use std::hash::Hash;

use peglab_engine::error::Result;

/// The items that share a key. There is at least one.
pub struct Group<K, T> {
    pub key: K,
    pub items: Vec<T>,
}

/// The groups come in the order in which their keys first appear.
pub fn group_by<K: Clone + Eq + Hash, T>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> Result<K>,
) -> Result<Vec<Group<K, T>>> {
    let mut groups = Vec::new();
    let mut index_of = HashMap::new();
    for item in items {
        let key = key_of(&item)?;
        let index = *index_of.entry(key.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Group {
                key,
                items: Vec::new(),
            });
        }
        groups[index].items.push(item);
    }
    Ok(groups)
}
