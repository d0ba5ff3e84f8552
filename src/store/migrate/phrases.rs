//! The identity in a checkpoint of format 1, which is English phrases and lists joined by commas.

use std::borrow::Cow;
use std::collections::BTreeMap;

use peglab_engine::spec::Template;

use crate::settings::Seeds;
use crate::store::identity::{BoardIdentity, Identity, Shape};

type Phrases = BTreeMap<String, String>;

const COMMA: &str = ", ";
const EQUALS: &str = " = ";

/// The `state` of a checkpoint of this `format`, with an identity of today's form.
pub fn current_state(format: u32, state: &str) -> serde_json::Result<Cow<'_, str>> {
    if format > 1 {
        return Ok(state.into());
    }
    let mut state: serde_json::Map<String, serde_json::Value> = serde_json::from_str(state)?;
    let phrases = serde_json::from_value(state.remove("identity").unwrap_or_default())?;
    let Some(identity) = identity(&phrases) else {
        return Err(serde::de::Error::custom("its identity cannot be read"));
    };
    state.insert("identity".to_string(), serde_json::to_value(identity)?);
    serde_json::to_string(&state).map(Cow::Owned)
}

/// `None` if the phrases are not ones that format 1 holds.
fn identity(phrases: &Phrases) -> Option<Identity<()>> {
    let list = |key: &str| Some(phrases.get(key)?.split(COMMA).map(String::from).collect());
    let seeds = format!("[{}]", phrases.get("`seed`")?);
    let mut identity = Identity {
        boards: boards(phrases)?,
        starts: list("the start")?,
        goals: list("the goal")?,
        seeds: Seeds::parse(&[seeds.as_str().into()]).ok()?.0,
        policies: policies(phrases.get("`policies`")?)?,
        ..Identity::default()
    };
    for (phrase, digest) in phrases {
        if let Some(name) = quoted_after(phrase, "the content of the model ") {
            identity.models.insert(name.to_string(), digest.clone());
        } else if let Some(name) = quoted_after(phrase, "the content of ") {
            identity.scripts.insert(name.to_string(), digest.clone());
        }
    }
    Some(identity)
}

fn quoted_after<'a>(phrase: &'a str, opening: &str) -> Option<&'a str> {
    phrase
        .strip_prefix(opening)?
        .strip_prefix('`')?
        .strip_suffix('`')
}

/// Every way to cut a first item off a list whose items may hold commas, the shortest first.
fn first_items(list: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    let commas: Vec<usize> = list.match_indices(COMMA).map(|(at, _)| at).collect();
    let cuts = commas
        .into_iter()
        .map(|at| (&list[..at], &list[at + COMMA.len()..]));
    cuts.chain([(list, "")])
}

/// Only a drawn board can have a comma in its name, and its drawing gives the whole name.
fn boards(phrases: &Phrases) -> Option<Vec<BoardIdentity>> {
    let drawing_of = |name: &str| phrases.get(&format!("the drawing of the board `{name}`"));
    let mut boards = Vec::new();
    let mut list = phrases.get("the board")?.as_str();
    while !list.is_empty() {
        let drawn = first_items(list).rfind(|(name, _)| drawing_of(name).is_some());
        let (name, rest) = drawn.or(first_items(list).next())?;
        let shape = match drawing_of(name) {
            Some(fields) => Some(shape(fields)?),
            None => None,
        };
        let name = name.to_string();
        boards.push(BoardIdentity { name, shape });
        list = rest;
    }
    Some(boards)
}

/// From `name = plank, lattice = square, drawing = o . o`.
fn shape(fields: &str) -> Option<Shape> {
    let (before, drawing) = fields.rsplit_once(", drawing = ")?;
    let (_, lattice) = before.rsplit_once(", lattice = ")?;
    Some(Shape {
        lattice: lattice.to_string(),
        drawing: drawing.replace('.', "o"),
    })
}

/// From `random, switch(3, sax)`, or from `a = random, b = switch(3, sax)`.
fn policies(list: &str) -> Option<Vec<String>> {
    all_items(list, first_policy).or_else(|| all_items(list, first_labelled_policy))
}

fn all_items(mut list: &str, first: fn(&str) -> Option<(&str, &str)>) -> Option<Vec<String>> {
    let mut items = Vec::new();
    while !list.is_empty() {
        let (item, rest) = first(list)?;
        items.push(item.to_string());
        list = rest;
    }
    Some(items)
}

fn first_policy(list: &str) -> Option<(&str, &str)> {
    first_items(list).find(|(text, _)| Template::parse(text).is_ok())
}

fn first_labelled_policy(list: &str) -> Option<(&str, &str)> {
    list.match_indices(EQUALS)
        .find_map(|(at, _)| first_policy(&list[at + EQUALS.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn policies_are_told_from_labels_that_look_like_them() {
        let expected = ["random", "switch(3, before = random, after = sax)"];
        for list in [
            "random, switch(3, before = random, after = sax)",
            "random = random, it's (late = switch(3, before = random, after = sax)",
            "sax, optimal = random, at = 3 = switch(3, before = random, after = sax)",
        ] {
            assert_eq!(policies(list).unwrap(), expected, "{list}");
        }
    }

    #[test]
    fn a_drawn_board_may_have_a_comma_in_its_name() {
        let drawing = "name = a, b, lattice = square, drawing = o . o\n";
        let phrases = [
            ("the board", "english, a, b, line4"),
            ("the drawing of the board `a, b`", drawing),
        ];
        let phrases = phrases.map(|(key, value)| (key.to_string(), value.to_string()));
        let found = boards(&phrases.into()).unwrap();
        let names: Vec<&str> = found.iter().map(|board| board.name.as_str()).collect();
        assert_eq!(names, ["english", "a, b", "line4"]);
        assert_eq!(found[1].shape.as_ref().unwrap().drawing, "o o o\n");
    }
}
