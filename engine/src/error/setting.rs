//! A setting that an error or a notice points to, and its name in each front.
//!
//! The names follow from its key:
//!
//! | setting | flag | Python | Rust |
//! | --- | --- | --- | --- |
//! | `key("save_games")` | `--save-games` | `save_games=` | `Experiment::save_games` |
//! | `on("wins_only")` | `--wins-only` | `wins_only=True` | `Experiment::wins_only` |
//! | `off("explain")` | `--no-explain` | `explain=False` | `Experiment::explain(false)` |
//! | `word("exact", "never")` | `--exact never` | `exact="never"` | `Experiment::exact` set to `never` |

/// Something that the caller can set to get past a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    key: &'static str,
    value: Value,
    rust_item: Option<&'static str>,
    python_function: Option<&'static str>,
    command: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    /// The user is to choose it.
    Any,
    On,
    Off,
    Word(&'static str),
}

/// How a front names a setting: one of the methods of [`Setting`].
pub type Spelling = fn(Setting) -> String;

impl Setting {
    // Those that several errors name, and that Rust does not set on an `Experiment` alone.
    pub const FOLDER: Self = Self::key("out").rust_item("Output");
    pub const FORCE: Self = Self::on("force").rust_item("Output::force");
    pub const RESUME: Self = Self::on("resume").rust_item("Output::resume");

    /// With a value of the user's choice.
    pub const fn key(key: &'static str) -> Self {
        Self::new(key, Value::Any)
    }

    pub const fn on(key: &'static str) -> Self {
        Self::new(key, Value::On)
    }

    pub const fn off(key: &'static str) -> Self {
        Self::new(key, Value::Off)
    }

    pub const fn word(key: &'static str, word: &'static str) -> Self {
        Self::new(key, Value::Word(word))
    }

    const fn new(key: &'static str, value: Value) -> Self {
        Self {
            key,
            value,
            rust_item: None,
            python_function: None,
            command: None,
        }
    }

    /// Says what sets it in Rust, if that is not the method of `Experiment` with its name.
    pub const fn rust_item(mut self, path: &'static str) -> Self {
        self.rust_item = Some(path);
        self
    }

    /// Says which function takes it in Python, if that is not the one that was called.
    pub const fn python_function(mut self, name: &'static str) -> Self {
        self.python_function = Some(name);
        self
    }

    /// Says which command has its flag, if that may not be the one that was run.
    pub const fn command(mut self, name: &'static str) -> Self {
        self.command = Some(name);
        self
    }

    pub fn on_command_line(self) -> String {
        let name = self.key.replace('_', "-");
        let flag = match self.value {
            Value::Any | Value::On => format!("--{name}"),
            Value::Off => format!("--no-{name}"),
            Value::Word(word) => format!("--{name} {word}"),
        };
        match self.command {
            Some(command) => format!("{command} {flag}"),
            None => flag,
        }
    }

    pub fn in_python(self) -> String {
        let key = self.key;
        let keyword = match self.value {
            Value::Any => format!("{key}="),
            Value::On => format!("{key}=True"),
            Value::Off => format!("{key}=False"),
            Value::Word(word) => format!("{key}=\"{word}\""),
        };
        match self.python_function {
            Some(function) => format!("`{keyword}` in `peglab.{function}`"),
            None => format!("`{keyword}`"),
        }
    }

    pub fn in_rust(self) -> String {
        let item = match self.rust_item {
            Some(path) => path.to_string(),
            None => format!("Experiment::{}", self.key),
        };
        match self.value {
            Value::Any | Value::On => format!("`{item}`"),
            Value::Off => format!("`{item}(false)`"),
            Value::Word(word) => format!("`{item}` set to `{word}`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_follows_from_the_key() {
        let memory = Setting::key("memory").rust_item("Limits::with_memory");
        let cases = [
            (
                Setting::key("save_games"),
                ["--save-games", "`save_games=`", "`Experiment::save_games`"],
            ),
            (
                Setting::FORCE,
                ["--force", "`force=True`", "`Output::force`"],
            ),
            (
                Setting::off("explain"),
                [
                    "--no-explain",
                    "`explain=False`",
                    "`Experiment::explain(false)`",
                ],
            ),
            (
                Setting::word("exact", "never"),
                [
                    "--exact never",
                    "`exact=\"never\"`",
                    "`Experiment::exact` set to `never`",
                ],
            ),
            (
                Setting::on("wins_only").command("enumerate"),
                [
                    "enumerate --wins-only",
                    "`wins_only=True`",
                    "`Experiment::wins_only`",
                ],
            ),
            (
                memory.python_function("configure"),
                [
                    "--memory",
                    "`memory=` in `peglab.configure`",
                    "`Limits::with_memory`",
                ],
            ),
        ];
        let fronts = [
            Setting::on_command_line,
            Setting::in_python,
            Setting::in_rust,
        ];
        for (setting, names) in cases {
            assert_eq!(fronts.map(|spell| spell(setting)), names);
        }
    }
}
