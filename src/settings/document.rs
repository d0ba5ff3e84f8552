//! TOML whose keys ignore letter case, and whose values remember where they stand.

use std::sync::Arc;

use peglab_engine::error::{Error, Result, Source};
use peglab_engine::input::{Given, fold, quote, unknown};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What a word processor puts in place of straight quotes.
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];
/// The no-break space, the zero-width space and the byte-order mark, which come with pasted text.
const INVISIBLE_SPACES: [char; 3] = ['\u{a0}', '\u{200b}', '\u{feff}'];

/// A TOML table, in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct TomlTable {
    entries: Vec<Entry>,
}

/// A key with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Given,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    /// A string, a number or the like, as text.
    Scalar(Given),
    /// With the place of its brackets.
    List(Vec<Value>, Given),
    Table(TomlTable),
}

impl TomlTable {
    pub fn parse(source: Source) -> Result<Self> {
        let source = Arc::new(source);
        match DeTable::parse(&source.text) {
            Ok(table) => Ok(Self::convert(table.get_ref(), &source)),
            Err(error) => Err(syntax_error(&error, &source)),
        }
    }

    fn convert(table: &DeTable<'_>, source: &Arc<Source>) -> Self {
        let entries = table.iter().map(|(key, value)| Entry {
            key: Given::inside(key.get_ref(), source, key.span()),
            value: Value::convert(value, source),
        });
        Self {
            entries: entries.collect(),
        }
    }

    /// Refuses a key that is not among `known`, or that stands twice in two spellings.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let mut seen = Vec::new();
        for Entry { key, .. } in &self.entries {
            let name = fold(key.text());
            if !known.iter().any(|known| fold(known) == name) {
                return Err(key.blame(unknown("key", key.text(), known.iter().copied())));
            }
            if seen.contains(&name) {
                let refusal = Error::input(format!("{} is given twice", quote(key.text())))
                    .help("keep one; letter case does not matter in keys");
                return Err(key.blame(refusal));
            }
            seen.push(name);
        }
        Ok(())
    }

    /// The entry of `key`, in any spelling.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        let name = fold(key);
        self.entries
            .iter()
            .find(|entry| fold(entry.key.text()) == name)
    }

    /// The single value of `key`, if the key is there.
    pub fn one(&self, key: &str) -> Result<Option<Given>> {
        self.get(key).map(Entry::one).transpose()
    }

    /// The values of `key`; none if the key is not there.
    pub fn list(&self, key: &str) -> Result<Vec<Given>> {
        let Some(entry) = self.get(key) else {
            return Ok(Vec::new());
        };
        entry.items()?.iter().map(Entry::one).collect()
    }

    /// The same, where an item may be a pair of coordinates.
    pub fn list_with_pairs(&self, key: &str) -> Result<Vec<Given>> {
        let Some(entry) = self.get(key) else {
            return Ok(Vec::new());
        };
        entry.items()?.iter().map(Entry::one_or_pair).collect()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}

impl Entry {
    /// Its value, which must not be a list or a table.
    pub fn one(&self) -> Result<Given> {
        let Value::Scalar(given) = &self.value else {
            let advice = "write one value, not a list or a table";
            return Err(self.refuse("takes a single value", advice));
        };
        Ok(given.clone())
    }

    /// As [`Self::one`], but `[3, 2]` is taken for the text `(3, 2)`.
    pub fn one_or_pair(&self) -> Result<Given> {
        match &self.value {
            Value::List(items, _)
                if let [Value::Scalar(first), Value::Scalar(second)] = &items[..] =>
            {
                Ok(first.reworded(&format!("({}, {})", first.text(), second.text())))
            }
            _ => self.one(),
        }
    }

    /// The items of a list, each under this key. Anything else is a list of one.
    pub fn items(&self) -> Result<Vec<Entry>> {
        let items = self.list().unwrap_or_else(|| vec![self.clone()]);
        if items.is_empty() {
            let advice = "give at least one value, or remove the line";
            return Err(self.refuse("is an empty list", advice));
        }
        Ok(items)
    }

    /// Its items, each under this key, if it is a list. That may be empty.
    pub fn list(&self) -> Option<Vec<Entry>> {
        let Value::List(items, _) = &self.value else {
            return None;
        };
        let under_this_key = |item: &Value| Entry {
            key: self.key.clone(),
            value: item.clone(),
        };
        Some(items.iter().map(under_this_key).collect())
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(..))
    }

    /// `error`, pointing at its value. A table has no one place, so there it points at the key.
    pub fn blame(&self, error: Error) -> Error {
        match &self.value {
            Value::Scalar(place) | Value::List(_, place) => place.blame(error),
            Value::Table(_) => self.key.blame(error),
        }
    }

    pub fn as_table(&self) -> Option<&TomlTable> {
        if let Value::Table(table) = &self.value {
            Some(table)
        } else {
            None
        }
    }

    /// Its value, which must be a table.
    pub fn table(&self) -> Result<&TomlTable> {
        self.as_table().ok_or_else(|| {
            let key = self.key.text();
            let advice = format!("write `[{key}]` on a line of its own, with its keys below");
            self.refuse("must be a table", &advice)
        })
    }

    /// An error that points at the key. `why` follows the key's name, as in "must be a table".
    pub fn refuse(&self, why: &str, advice: &str) -> Error {
        let message = format!("{} {why}", quote(self.key.text()));
        self.key.blame(Error::input(message).help(advice))
    }
}

impl Value {
    fn convert(value: &Spanned<DeValue<'_>>, source: &Arc<Source>) -> Self {
        let scalar = |text: &str| Self::Scalar(Given::inside(text, source, value.span()));
        match value.get_ref() {
            DeValue::String(text) => scalar(text),
            DeValue::Array(items) => {
                let items = items.iter().map(|item| Self::convert(item, source));
                Self::List(items.collect(), Given::inside("", source, value.span()))
            }
            DeValue::Table(table) => Self::Table(TomlTable::convert(table, source)),
            // Anything else stays as it was written, for the parser that reads it from a flag too.
            _ => scalar(&source.text[value.span()]),
        }
    }
}

fn syntax_error(error: &toml::de::Error, source: &Arc<Source>) -> Error {
    let span = error.span().unwrap_or(0..0);
    let line = line_around(&source.text, span.start);
    let is_verbatim = false;
    Error::input(format!("this is not valid TOML: {}", error.message()))
        .help(syntax_advice(line, error.message()))
        .within(source, span, is_verbatim)
}

/// The line of `text` that holds the byte at `offset`.
fn line_around(text: &str, offset: usize) -> &str {
    let before = &text[..text.floor_char_boundary(offset)];
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next().unwrap_or_default()
}

/// How to mend a `line` of which the parser says `complaint`, going by the commonest causes.
fn syntax_advice(line: &str, complaint: &str) -> String {
    let advice = if line.contains(CURLY_QUOTES) {
        "replace the curly quotes with straight ones: \""
    } else if line.contains(INVISIBLE_SPACES) {
        "this line holds a non-breaking or invisible space; type it again with plain spaces"
    } else if line.starts_with("```") {
        "take out the lines of backticks, which come with text pasted from Markdown"
    } else if complaint.contains("duplicate") {
        "give each key once"
    } else if complaint.contains("escape") {
        "put a text with backslashes in single quotes: '…'"
    } else if let Some(advice) = quoting_advice(line) {
        return advice;
    } else {
        r#"each line is `key = value`, with text in straight quotes and lists like ["a", "b"]"#
    };
    advice.to_string()
}

/// How to mend a line `key = value` whose quotes are missing or nested.
fn quoting_advice(line: &str) -> Option<String> {
    let (key, value) = line.split_once('=')?;
    let key = key.trim();
    let value = value.trim();

    if key.contains(' ') && !key.starts_with(['"', '\'']) {
        let mended = quote(&format!("\"{key}\""));
        return Some(format!("put a key with spaces in quotes: {mended}"));
    }
    let is_bare = !value.is_empty() && !value.starts_with(['"', '\'', '[', '{']);
    if is_bare {
        let before_comment = value.split(" #").next().unwrap_or(value).trim();
        let mark = if before_comment.contains('"') {
            '\''
        } else {
            '"'
        };
        let mended = quote(&format!("{key} = {mark}{before_comment}{mark}"));
        return Some(format!("put the value in quotes: {mended}"));
    }
    // As in `policy = "learned("model.safetensors")"`.
    let has_nested_quotes = value.matches('"').count() > 2 && value.contains("(\"");
    if has_nested_quotes {
        return Some("put a value that holds double quotes in single quotes: '…'".to_string());
    }
    None
}
