//! TOML whose keys ignore letter case, and whose values remember where they stand.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Given, choose, fold, quote, unknown};
use crate::error::{Error, Result, Source};

/// A TOML table, in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct TomlTable(Vec<Entry>);

/// A key with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Given,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    One(Given),
    List(Vec<Value>),
    Table(TomlTable),
}

impl TomlTable {
    pub fn parse(source: Source) -> Result<Self> {
        let source = Arc::new(source);
        match DeTable::parse(&source.text) {
            Ok(table) => Ok(Self::convert(table.get_ref(), &source)),
            Err(error) => Err(not_toml(&error, &source)),
        }
    }

    fn convert(table: &DeTable<'_>, source: &Arc<Source>) -> Self {
        let entries = table.iter().map(|(key, value)| Entry {
            key: Given::inside(key.get_ref(), source, key.span()),
            value: Value::convert(value, source),
        });
        Self(entries.collect())
    }

    /// Refuses a key that is not among `known`, or that stands twice in two spellings.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        for (index, Entry { key, .. }) in self.0.iter().enumerate() {
            let name = fold(key.text());
            if !known.iter().any(|option| fold(option) == name) {
                return Err(key.blame(unknown("key", key.text(), known.iter().copied())));
            }
            if self.0[..index]
                .iter()
                .any(|earlier| fold(earlier.key.text()) == name)
            {
                let twice = Error::input(format!("{} is given twice", quote(key.text())));
                return Err(key.blame(twice.help("keep one; letter case does not matter in keys")));
            }
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.0
            .iter()
            .find(|entry| fold(entry.key.text()) == fold(key))
    }

    /// The single value of `key`, if the key is there.
    pub fn one(&self, key: &str) -> Result<Option<Given>> {
        self.get(key).map(Entry::one).transpose()
    }

    /// The values of `key`; none if the key is not there.
    pub fn list(&self, key: &str) -> Result<Vec<Given>> {
        self.get(key).map_or(Ok(Vec::new()), |entry| {
            entry.items()?.iter().map(Entry::one).collect()
        })
    }

    /// Whether `key` is there and true.
    pub fn is_on(&self, key: &str) -> Result<bool> {
        let answers = [
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
        ];
        self.one(key)?.map_or(Ok(false), |given| {
            given.parse(|text| choose("answer", text, &answers))
        })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }
}

impl Entry {
    pub fn one(&self) -> Result<Given> {
        match &self.value {
            Value::One(given) => Ok(given.clone()),
            _ => Err(self.refuse(
                "takes a single value",
                "write one value, not a list or a table",
            )),
        }
    }

    /// The items of a list, each under this key. Anything else is a list of one.
    pub fn items(&self) -> Result<Vec<Entry>> {
        match &self.value {
            Value::List(items) if items.is_empty() => Err(self.refuse(
                "is an empty list",
                "give at least one value, or remove the line",
            )),
            Value::List(items) => Ok(items
                .iter()
                .map(|value| Entry {
                    key: self.key.clone(),
                    value: value.clone(),
                })
                .collect()),
            _ => Ok(vec![self.clone()]),
        }
    }

    pub fn as_table(&self) -> Option<&TomlTable> {
        if let Value::Table(table) = &self.value {
            Some(table)
        } else {
            None
        }
    }

    pub fn table(&self) -> Result<&TomlTable> {
        let fix = format!(
            "write `[{}]` on a line of its own, with its keys below",
            self.key.text()
        );
        self.as_table()
            .ok_or_else(|| self.refuse("must be a table", &fix))
    }

    pub fn refuse(&self, why: &str, fix: &str) -> Error {
        self.key
            .blame(Error::input(format!("{} {why}", quote(self.key.text()))).help(fix))
    }
}

impl Value {
    fn convert(value: &Spanned<DeValue<'_>>, source: &Arc<Source>) -> Self {
        let one = |text: &str| Self::One(Given::inside(text, source, value.span()));
        match value.get_ref() {
            DeValue::String(text) => one(text),
            DeValue::Array(items) => Self::List(
                items
                    .iter()
                    .map(|item| Self::convert(item, source))
                    .collect(),
            ),
            DeValue::Table(table) => Self::Table(TomlTable::convert(table, source)),
            _ => one(&source.text[value.span()]),
        }
    }
}

/// Explains a syntax error by the commonest causes.
fn not_toml(error: &toml::de::Error, source: &Arc<Source>) -> Error {
    let text = &source.text;
    let span = error.span().unwrap_or(0..0);
    let at = text.floor_char_boundary(span.start);
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let fix = match line
        .split_once('=')
        .map(|(key, value)| (key.trim(), value.trim()))
    {
        _ if line.contains(['“', '”', '„', '‘', '’']) => {
            "replace the curly quotes with straight ones: \"".into()
        }
        _ if line.contains(['\u{a0}', '\u{200b}', '\u{feff}']) => {
            "this line holds a non-breaking or invisible space; type it again with plain spaces"
                .into()
        }
        _ if error.message().contains("duplicate") => "give each key once".into(),
        _ if error.message().contains("escape") => {
            "put a text with backslashes in single quotes: '…'".into()
        }
        Some((key, _)) if key.contains(' ') && !key.starts_with(['"', '\'']) => {
            format!(
                "put a key with spaces in quotes: {}",
                quote(&format!("\"{key}\""))
            )
        }
        Some((key, value)) if !value.is_empty() && !value.starts_with(['"', '\'', '[', '{']) => {
            let value = value.split(" #").next().unwrap_or(value).trim();
            let mark = if value.contains('"') { '\'' } else { '"' };
            format!(
                "put the value in quotes: {}",
                quote(&format!("{key} = {mark}{value}{mark}"))
            )
        }
        Some((_, value)) if value.matches('"').count() > 2 && value.contains("(\"") => {
            "put a value that holds double quotes in single quotes: '…'".into()
        }
        _ => {
            "each line is `key = value`, with text in straight quotes and lists like [\"a\", \"b\"]"
                .to_string()
        }
    };
    Error::input(format!("this is not valid TOML: {}", error.message()))
        .help(fix)
        .within(source, span, false)
}
