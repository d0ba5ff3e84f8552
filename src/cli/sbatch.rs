//! The options after `--`, read as `sbatch` would read them.
//!
//! Most are passed on as they stand. Those that touch how the jobs are linked and tracked are
//! taken over or refused, however they are spelt: `--array=1`, `--arr 1`, `-a1` or `-Ha 1`.

use peglab_engine::error::{Error, Result};
use peglab_engine::input::quote;

use crate::cluster::slurm::Queueing;

/// The variables that stand in for `--clusters`; the first one wins.
const CLUSTER_VARIABLES: [&str; 2] = ["SLURM_CLUSTERS", "SBATCH_CLUSTERS"];

/// What becomes of an option.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    /// It is passed on, with its value.
    Pass,
    /// It is passed on, and the next word is never its value.
    PassAlone,
    Array,
    Clusters,
    Dependency,
    /// It is dropped, since it would hide a job's id and little else.
    Quiet,
    Wait,
    Wrap,
    /// With it, `sbatch` queues nothing.
    NoJob,
}

/// The long name, the letter and the treatment of each option that is not simply passed on.
const OPTIONS: [(&str, Option<char>, Treatment); 27] = [
    ("array", Some('a'), Treatment::Array),
    ("clusters", Some('M'), Treatment::Clusters),
    ("dependency", Some('d'), Treatment::Dependency),
    ("quiet", Some('Q'), Treatment::Quiet),
    ("wait", Some('W'), Treatment::Wait),
    ("wrap", None, Treatment::Wrap),
    ("help", Some('h'), Treatment::NoJob),
    ("test-only", None, Treatment::NoJob),
    ("usage", None, Treatment::NoJob),
    ("version", Some('V'), Treatment::NoJob),
    ("contiguous", None, Treatment::PassAlone),
    ("exclusive", None, Treatment::PassAlone),
    ("get-user-env", None, Treatment::PassAlone),
    ("hold", Some('H'), Treatment::PassAlone),
    ("ignore-pbs", None, Treatment::PassAlone),
    ("nice", None, Treatment::PassAlone),
    ("no-kill", Some('k'), Treatment::PassAlone),
    ("no-requeue", None, Treatment::PassAlone),
    ("overcommit", Some('O'), Treatment::PassAlone),
    ("oversubscribe", Some('s'), Treatment::PassAlone),
    ("parsable", None, Treatment::PassAlone),
    ("propagate", None, Treatment::PassAlone),
    ("reboot", None, Treatment::PassAlone),
    ("requeue", None, Treatment::PassAlone),
    ("spread-job", None, Treatment::PassAlone),
    ("use-min-nodes", None, Treatment::PassAlone),
    ("verbose", Some('v'), Treatment::PassAlone),
];

/// The one letter that may have a value, but need not.
const OPTIONAL_VALUE: char = 'k';

/// One option, as the user wrote it.
struct Written {
    /// Such as `--time` or `-t`.
    name: String,
    treatment: Treatment,
    value: Option<String>,
    /// The words that pass it on.
    words: Vec<String>,
}

/// What `words`, and the variables that `sbatch` reads, ask for.
pub fn queueing(words: &[String]) -> Result<Queueing> {
    let mut queueing = Queueing::default();
    let mut variables = CLUSTER_VARIABLES.iter().flat_map(std::env::var);
    let mut clusters = variables.find(|names| !names.is_empty());
    for option in split(words)? {
        let name = quote(&option.name);
        match option.treatment {
            Treatment::Pass | Treatment::PassAlone => queueing.options.extend(option.words),
            Treatment::Clusters => clusters = Some(option.needed_value()?),
            Treatment::Dependency => queueing.dependency = Some(in_full(&option.needed_value()?)),
            Treatment::Quiet => {}
            Treatment::Wait => queueing.waits = true,
            Treatment::Array => return Err(array_refusal(&option)),
            Treatment::Wrap => {
                let message = format!("{name} would take the place of peglab's own scripts");
                return Err(Error::input(message).help("leave it out"));
            }
            Treatment::NoJob => {
                return Err(
                    Error::input(format!("with {name}, `sbatch` queues nothing")).help(
                        "leave it out; --dry-run, before the `--`, shows what would be queued",
                    ),
                );
            }
        }
    }
    if let Some(names) = &clusters
        && (names.contains(',') || names.eq_ignore_ascii_case("all"))
    {
        let names = quote(names);
        let message =
            format!("among the clusters {names}, the merge could not wait for its shards");
        return Err(Error::input(message).help("name one, as in `-- --clusters=NAME`"));
    }
    queueing.cluster = clusters;
    Ok(queueing)
}

fn split(words: &[String]) -> Result<Vec<Written>> {
    let mut options = Vec::new();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        if word.trim_start_matches('-').is_empty() || !word.starts_with('-') {
            let message = format!("{} is not an option of `sbatch`", quote(word));
            return Err(Error::input(message).help(
                "give only options after `--`, each joined to its value, as in `--time=60`",
            ));
        }
        if word.starts_with("--") {
            options.push(long_option(word));
        } else {
            options.extend(short_options(word));
        }
        // A word with a dash is no value: it may follow an option of a later Slurm that takes none.
        if let Some(last) = options.last_mut()
            && last.value.is_none()
            && last.treatment.takes_value()
            && let Some(value) = words.next_if(|next| !next.starts_with('-'))
        {
            last.value = Some(value.clone());
            last.words.push(value.clone());
        }
    }
    Ok(options)
}

/// `sbatch` takes any beginning of a name for the name.
fn long_option(word: &str) -> Written {
    let (name, value) = match word.split_once('=') {
        Some((name, value)) => (name, Some(value.to_string())),
        None => (word, None),
    };
    let known = OPTIONS
        .iter()
        .find(|(full, ..)| full.starts_with(&name[2..]));
    Written {
        name: name.to_string(),
        treatment: known.map_or(Treatment::Pass, |&(.., treatment)| treatment),
        value,
        words: vec![word.to_string()],
    }
}

/// Letters may share a dash, until one of them takes the rest of the word as its value.
fn short_options(word: &str) -> Vec<Written> {
    let mut options = Vec::new();
    let mut letters = word[1..].chars();
    while let Some(letter) = letters.next() {
        let known = OPTIONS.iter().find(|(_, short, _)| *short == Some(letter));
        let treatment = known.map_or(Treatment::Pass, |&(.., treatment)| treatment);
        let mut rest = String::new();
        if treatment.takes_value() || letter == OPTIONAL_VALUE {
            rest.extend(&mut letters);
        }
        options.push(Written {
            name: format!("-{letter}"),
            treatment,
            words: vec![format!("-{letter}{rest}")],
            value: Some(rest).filter(|rest| !rest.is_empty()),
        });
    }
    options
}

impl Treatment {
    fn takes_value(self) -> bool {
        !matches!(
            self,
            Self::PassAlone | Self::Quiet | Self::Wait | Self::NoJob
        )
    }
}

impl Written {
    fn needed_value(&self) -> Result<String> {
        match &self.value {
            Some(value) if !value.is_empty() => Ok(value.clone()),
            _ => Err(Error::input(format!("{} has no value", quote(&self.name)))
                .help("give it one, or leave it out")),
        }
    }
}

/// A bare job id means `afterany`, but Slurm cannot join it to other conditions.
fn in_full(dependency: &str) -> String {
    let mut conditions = Vec::new();
    for condition in dependency.split(',') {
        if condition.starts_with(|c: char| c.is_ascii_digit()) {
            conditions.push(format!("afterany:{condition}"));
        } else {
            conditions.push(condition.to_string());
        }
    }
    conditions.join(",")
}

fn array_refusal(option: &Written) -> Error {
    let value = option.value.as_deref().unwrap_or_default();
    let throttle = value.split_once('%').map_or("N", |(_, throttle)| throttle);
    let name = quote(&option.name);
    Error::input(format!(
        "{name} cannot be passed on: peglab lays out the arrays"
    ))
    .help(format!(
        "before the `--`, set the tasks with --shards, and how many run at once with \
         `--throttle {throttle}`"
    ))
}
