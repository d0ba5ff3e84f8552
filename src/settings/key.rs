//! The declaration of a setting.

use std::ops::RangeInclusive;

use peglab_engine::error::Result;
use peglab_engine::input::{self, Given};
use toml::{Table, Value};

use super::Stored;

/// The settings of a kind of job. Its default holds the default of each.
pub trait Declared: Clone + Default {
    /// The kind's name: that of its command, and of its table in an experiment file.
    const KIND: &'static str;

    /// In the order of the help and of the record.
    fn keys(&mut self) -> Vec<Key<'_>>;

    /// What there is to know of each key, with its default as its value.
    fn declarations() -> Vec<Declaration> {
        Self::default().declared()
    }

    /// What there is to know of each key, with the value that it has here.
    fn declared(mut self) -> Vec<Declaration> {
        self.keys().into_iter().map(|key| key.declaration).collect()
    }

    /// The keys as a record holds them.
    fn stored(&self) -> Table {
        let mut outer = Table::new();
        let mut inner = Table::new();
        for (key, default) in self
            .clone()
            .declared()
            .into_iter()
            .zip(Self::declarations())
        {
            let is_needless = key.omits_default && key.value == default.value;
            if let Some(value) = key.value.filter(|_| !is_needless) {
                let table = if key.is_shared {
                    &mut outer
                } else {
                    &mut inner
                };
                table.insert(key.name.to_string(), value);
            }
        }
        if !inner.is_empty() {
            outer.insert(Self::KIND.to_string(), inner.into());
        }
        outer
    }

    /// Those of them that stand in the table of its kind.
    fn own_table(&self) -> Table {
        match self.stored().remove(Self::KIND) {
            Some(Value::Table(keys)) => keys,
            _ => Table::new(),
        }
    }
}

/// A setting, tied to the field that it sets.
pub struct Key<'a> {
    pub declaration: Declaration,
    pub(super) set: Setter<'a>,
}

/// It is given at least one value, and no more unless the key takes a list.
type Setter<'a> = Box<dyn FnOnce(&[Given]) -> Result<()> + 'a>;

/// All that the fronts need to know of a setting.
pub struct Declaration {
    pub name: &'static str,
    pub takes: Takes,
    /// The value of its field, if that has one.
    pub value: Option<Value>,
    /// What it does. A setting without help has no flag.
    pub help: Option<&'static str>,
    /// What the help calls its value.
    pub value_name: &'static str,
    /// A key that says the same in another way, so that only one of the two may be given.
    pub rival: Option<&'static str>,
    /// Whether it stands at the top of a record, and not in the table of its kind.
    pub is_shared: bool,
    /// Whether it changes only what is told of the games, so that `merge` can take it.
    pub keeps_games: bool,
    omits_default: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    YesOrNo,
    One,
    List,
}

/// A place for a value: the value itself, or an option of it.
pub trait Field {
    type Value;

    fn put(&mut self, value: Self::Value);
    fn get(&self) -> Option<&Self::Value>;
}

impl<T: Stored> Field for T {
    type Value = T;

    fn put(&mut self, value: T) {
        *self = value;
    }

    fn get(&self) -> Option<&T> {
        Some(self)
    }
}

impl<T: Stored> Field for Option<T> {
    type Value = T;

    fn put(&mut self, value: T) {
        *self = Some(value);
    }

    fn get(&self) -> Option<&T> {
        self.as_ref()
    }
}

impl<'a> Key<'a> {
    fn new<T: Stored>(
        name: &'static str,
        takes: Takes,
        field: &'a mut impl Field<Value = T>,
        read: impl FnOnce(&[Given]) -> Result<T> + 'a,
    ) -> Self {
        Self {
            declaration: Declaration {
                name,
                takes,
                value: field.get().map(T::stored),
                help: None,
                value_name: "",
                rival: None,
                is_shared: false,
                keeps_games: false,
                omits_default: false,
            },
            set: Box::new(|values| read(values).map(|value| field.put(value))),
        }
    }

    /// One value, which `parse` reads.
    pub fn one<T: Stored>(
        name: &'static str,
        field: &'a mut impl Field<Value = T>,
        parse: impl FnOnce(&str) -> Result<T> + 'a,
    ) -> Self {
        Self::new(name, Takes::One, field, |values| values[0].parse(parse))
    }

    /// One or more values, which `read` reads together.
    pub fn list<T: Stored + 'a>(
        name: &'static str,
        field: &'a mut impl Field<Value = T>,
        read: fn(&[Given]) -> Result<T>,
    ) -> Self {
        Self::new(name, Takes::List, field, read)
    }

    /// A text that can be read only later, once the board is known.
    pub fn text(name: &'static str, field: &'a mut Option<Given>) -> Self {
        Self::new(name, Takes::One, field, |values| Ok(values[0].clone()))
    }

    pub fn yes_or_no(name: &'static str, field: &'a mut bool) -> Self {
        Self::new(name, Takes::YesOrNo, field, |values| {
            read_switch(&values[0])
        })
        .omits_default()
    }

    /// A whole number, whose field can hold all that is `allowed`.
    pub fn count<T: Stored + TryFrom<u64, Error: std::fmt::Debug>>(
        name: &'static str,
        field: &'a mut impl Field<Value = T>,
        allowed: RangeInclusive<u64>,
    ) -> Self {
        Self::one(name, field, move |text| {
            let count = input::count(name, text, allowed)?;
            Ok(T::try_from(count).expect("the field holds all that is allowed"))
        })
    }

    pub fn real(name: &'static str, field: &'a mut f64, allowed: RangeInclusive<f64>) -> Self {
        Self::one(name, field, move |text| input::real(name, text, allowed))
    }

    /// Gives it a flag. The help goes on to state the default, if its field has one.
    pub fn flag(mut self, value_name: &'static str, help: &'static str) -> Self {
        self.declaration.value_name = value_name;
        self.declaration.help = Some(help);
        self
    }

    /// See [`Declaration::rival`].
    pub fn rival(mut self, name: &'static str) -> Self {
        self.declaration.rival = Some(name);
        self
    }

    /// See [`Declaration::is_shared`].
    pub fn shared(mut self) -> Self {
        self.declaration.is_shared = true;
        self
    }

    /// See [`Declaration::keeps_games`].
    pub fn keeps_games(mut self) -> Self {
        self.declaration.keeps_games = true;
        self
    }

    /// Leaves it out of a record while it has its default.
    pub fn omits_default(mut self) -> Self {
        self.declaration.omits_default = true;
        self
    }
}

impl Declaration {
    /// Its help, with its default.
    pub fn full_help(&self) -> Option<String> {
        let help = self.help?;
        Some(match &self.value {
            Some(default) if self.takes != Takes::YesOrNo => {
                let default = default.to_string().replace(['"', '[', ']'], "");
                format!("{help} [default: {default}]")
            }
            _ => help.to_string(),
        })
    }
}

pub fn read_switch(given: &Given) -> Result<bool> {
    let answers = [
        ("true", true),
        ("false", false),
        ("yes", true),
        ("no", false),
    ];
    given.parse(|text| input::choose("answer", text, &answers))
}
