//! The flags that follow from the declared settings.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use peglab_engine::input::Given;

use super::help::RESULTS;
use crate::experiment::Experiment;
use crate::settings::{Declaration, Handicaps, Takes};
use crate::tasks::Kind;

/// The flags of a kind of job.
pub fn flags_of(kind: Kind) -> Vec<Arg> {
    kind.keys().iter().filter_map(flag).collect()
}

/// Those that `merge` can take.
pub fn flags_that_keep_games() -> Vec<Arg> {
    let keys = Kind::Run.keys();
    keys.iter()
        .filter(|key| key.keeps_games)
        .filter_map(flag)
        .collect()
}

/// `--slip` and `--opening`, as `run` has them.
pub fn flags_of_handicaps() -> Vec<Arg> {
    let mut handicaps = Handicaps::default();
    let keys = handicaps.keys();
    keys.iter()
        .filter_map(|key| flag(&key.declaration))
        .collect()
}

/// Those of the kinds that can be split into shards.
pub fn flags_of_shards() -> Vec<Arg> {
    let mut flags = flags_of(Kind::Run);
    for more in flags_of(Kind::Estimate) {
        if flags.iter().all(|flag| flag.get_id() != more.get_id()) {
            flags.push(more);
        }
    }
    flags
}

fn flag(key: &Declaration) -> Option<Arg> {
    let mut flag = Arg::new(key.name).long(long(key)).help(key.full_help()?);
    flag = match key.takes {
        Takes::YesOrNo => flag
            .action(ArgAction::Set)
            .num_args(0)
            .default_missing_value("true"),
        Takes::One => flag
            .value_name(key.value_name)
            .allow_hyphen_values(key.value_name.ends_with('%')),
        Takes::List => flag.value_name(key.value_name).action(ArgAction::Append),
    };
    if let Some(rival) = key.rival {
        flag = flag.conflicts_with(rival);
    }
    Some(flag.help_heading(key.keeps_games.then_some(RESULTS)))
}

fn long(key: &Declaration) -> String {
    key.name.replace('_', "-")
}

/// The values of whichever of those flags a command has.
pub struct Settings(ArgMatches);

impl Settings {
    /// Puts the values of the flags that a command took from `kinds` in place of the experiment's own.
    pub fn apply(&self, experiment: &mut Experiment, kinds: &[Kind]) {
        // The experiment's own kind comes last, since it knows which keys are rivals.
        for key in kinds
            .iter()
            .chain([&experiment.kind])
            .flat_map(|kind| kind.keys())
            .collect::<Vec<_>>()
        {
            if key.help.is_some()
                && let Ok(Some(values)) = self.0.try_get_many::<String>(key.name)
            {
                let flag = format!("--{}", long(&key));
                let values = values.map(|value| Given::named(&flag, value));
                experiment.options.set(&key, values.collect());
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_id(name)
    }
}

impl FromArgMatches for Settings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}

/// A command names its flags itself, with one of the functions above.
impl Args for Settings {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declared_flag_reaches_the_experiment() {
        for kind in Kind::ALL {
            for key in kind.keys().iter().filter(|key| key.help.is_some()) {
                let mut words = vec!["peglab".to_string(), format!("--{}", long(key))];
                if key.takes != Takes::YesOrNo {
                    words.push("true".to_string());
                }
                let command = Command::new("peglab").args(flags_of(kind));
                let mut experiment = Experiment::default();
                Settings(command.get_matches_from(words)).apply(&mut experiment, &[kind]);
                assert_eq!(experiment.options.get(key.name)[0].text(), "true");
            }
        }
    }
}
