//! The values of settings, as they were given.

use std::collections::BTreeMap;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::{Given, fold};

use super::{Declaration, Declared, read_switch};

/// Values by key, still as text. So a bad value in a file is no fault if a flag overrides it.
#[derive(Clone, Default)]
pub struct Options(BTreeMap<&'static str, Vec<Given>>);

impl Options {
    /// Sets a key in place of any earlier value, and of its rival.
    pub fn set(&mut self, key: &Declaration, values: Vec<Given>) {
        if let Some(rival) = key.rival {
            self.0.remove(rival);
        }
        self.put(key.name, values);
    }

    /// Sets a key in place of any earlier value. No values stand for the default.
    pub fn put(&mut self, name: &'static str, values: Vec<Given>) {
        self.0.insert(name, values);
        self.0.retain(|_, values| !values.is_empty());
    }

    /// Takes the values of `later` in place of its own, and of their rivals among the `declared` keys.
    pub fn override_with(&mut self, later: Self, declared: &[Declaration]) {
        let given = declared.iter().filter(|key| later.has(key.name));
        for rival in given.filter_map(|key| key.rival) {
            self.0.remove(rival);
        }
        self.0.extend(later.0);
    }

    pub fn get(&self, name: &str) -> &[Given] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The checked settings of a kind of job.
    pub fn read<S: Declared>(&self) -> Result<S> {
        let mut settings = S::default();
        let mut unread = self.0.clone();
        for key in settings.keys() {
            let Declaration { name, rival, .. } = key.declaration;
            let Some(values) = unread.remove(name) else {
                continue;
            };
            if let Some(rival) = rival.filter(|rival| self.has(rival)) {
                let refusal = Error::input(format!("`{name}` cannot stand beside `{rival}`"));
                return Err(values[0].blame(refusal.help("keep one of the two")));
            }
            (key.set)(&values)?;
        }
        for (name, values) in unread {
            if !asks_for_nothing(&values[0]) {
                let refusal = Error::input(format!("`{name}` is not a setting of `{}`", S::KIND));
                let known: Vec<&str> = S::declarations().iter().map(|key| key.name).collect();
                let fix = format!("leave it out; `{}` takes `{}`", S::KIND, known.join("`, `"));
                return Err(values[0].blame(refusal.help(fix)));
            }
        }
        Ok(settings)
    }
}

/// Whether a value is off, 0 or `auto`, as the template of `init` leaves those of a run.
fn asks_for_nothing(given: &Given) -> bool {
    matches!(read_switch(given), Ok(false)) || ["auto", "0"].contains(&fold(given.text()).as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Key;

    #[derive(Clone, Debug, Default, PartialEq)]
    struct Picnic {
        guests: u64,
        pies: Option<usize>,
        budget: Option<u64>,
        is_indoors: bool,
    }

    impl Declared for Picnic {
        const KIND: &'static str = "picnic";

        fn keys(&mut self) -> Vec<Key<'_>> {
            vec![
                Key::count("guests", &mut self.guests, 0..=9)
                    .shared()
                    .flag("N", "Who comes"),
                Key::count("pies", &mut self.pies, 1..=9).rival("budget"),
                Key::count("budget", &mut self.budget, 1..=99).rival("pies"),
                Key::yes_or_no("indoors", &mut self.is_indoors),
            ]
        }
    }

    fn options(pairs: &[(&'static str, &str)]) -> Options {
        let mut options = Options::default();
        for &(name, value) in pairs {
            options.put(name, vec![value.into()]);
        }
        options
    }

    #[test]
    fn one_declaration_reads_stores_and_explains_a_setting() {
        let picnic: Picnic = options(&[("guests", "4"), ("pies", "2")]).read().unwrap();
        assert_eq!((picnic.guests, picnic.pies), (4, Some(2)));
        assert_eq!(
            picnic.stored().to_string(),
            "guests = 4\n\n[picnic]\npies = 2\n"
        );
        assert_eq!(
            Picnic::declarations()[0].full_help().unwrap(),
            "Who comes [default: 0]"
        );
    }

    #[test]
    fn a_later_value_replaces_its_rival_and_two_at_once_are_refused() {
        let mut later = options(&[("pies", "no number")]);
        later.set(&Picnic::declarations()[2], vec!["50".into()]);
        let picnic: Picnic = later.read().unwrap();
        assert_eq!((picnic.pies, picnic.budget), (None, Some(50)));

        let both = options(&[("pies", "2"), ("budget", "50")]).read::<Picnic>();
        assert!(both.unwrap_err().message().contains("cannot stand beside"));
    }

    #[test]
    fn a_setting_of_another_kind_is_refused_unless_it_asks_for_nothing() {
        assert!(
            options(&[("exact", "auto"), ("explain", "false")])
                .read::<Picnic>()
                .is_ok()
        );
        let refusal = options(&[("top", "3")]).read::<Picnic>().unwrap_err();
        assert_eq!(refusal.message(), "`top` is not a setting of `picnic`");
    }
}
