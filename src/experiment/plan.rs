//! A request that has been checked as a whole. Nothing downstream checks it again.

use std::collections::HashSet;

use super::record::{Record, Settled};
use super::request::{EXACTNESS, Exactness, Request, check_rows, is_setting};
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::Problem;
use crate::input::{self, Given, quote};
use crate::learn::Settings;
use crate::policy::{Formula, has_no_weights, states_weights};
use crate::spec::{Compiled, Compiler, Template};

pub struct Plan {
    pub title: Option<String>,
    pub cases: Vec<Case>,
    pub games: u64,
    pub seeds: Vec<u64>,
    pub exact: Exactness,
    pub enumerate: bool,
    pub explain: bool,
    pub train: Option<Settings>,
    /// The `param_` columns.
    pub columns: Vec<String>,
    pub record: Record,
}

/// One problem, with every policy that plays it.
pub struct Case {
    pub problem: Problem,
    pub policies: Vec<PlannedPolicy>,
}

pub struct PlannedPolicy {
    pub variant: Variant,
    pub compiled: Compiled,
}

/// A policy of the experiment, with a value for each of its sweeps.
#[derive(Clone)]
pub struct Variant {
    pub label: String,
    pub spec: String,
    pub parameters: Vec<(String, f64)>,
}

/// A policy as the user listed it.
struct Listed {
    label: String,
    given: Given,
    template: Template,
}

impl Plan {
    pub fn new(mut request: Request) -> Result<Self> {
        let is_training = request.train.is_some();
        let problems = request.place.problems()?;
        let count_games =
            |given: &Given| given.parse(|text| input::count("games", text, 0..=bounds::GAMES));
        let games = request
            .games
            .as_ref()
            .map_or(Ok(if is_training { 1000 } else { 100_000 }), count_games)?;
        let seeds = read_seeds(&request.seeds, is_training)?;
        let choose_exactness =
            |given: &Given| given.parse(|text| input::choose("`exact` setting", text, &EXACTNESS));
        let exact = request
            .exact
            .as_ref()
            .map_or(Ok(Exactness::Auto), choose_exactness)?;
        let has_rows = !is_training && (games > 0 || exact != Exactness::Never);
        if !(has_rows || is_training || request.enumerate || request.explain) {
            return Err(
                Error::input("with 0 games and no exact odds there is nothing to do")
                    .help("play some games, or set `exact` to auto"),
            );
        }
        if request.policies.is_empty() && (has_rows || request.explain) && !is_training {
            request.policies = ["random", "max-next-moves"]
                .map(|policy| (None, Given::named("policies", policy)))
                .into();
        }
        let listed = read_policies(
            &request.policies,
            problems.len().saturating_mul(seeds.len()),
        )?;
        let cases = problems
            .iter()
            .map(|problem| Case::new(problem.clone(), &listed, &mut request))
            .collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        let columns = listed
            .iter()
            .flat_map(|policy| policy.template.columns())
            .filter(|column| seen.insert(*column));
        let runs_program = listed.iter().any(|policy| policy.template.runs_program());
        Ok(Self {
            title: request.title.clone(),
            enumerate: request.enumerate,
            explain: request.explain,
            train: request.train.clone(),
            record: Record::new(
                request,
                &Settled {
                    problems: &problems,
                    games,
                    seeds: &seeds,
                    exact,
                    runs_program,
                },
            )?,
            cases,
            games,
            seeds,
            exact,
            columns: columns.map(str::to_string).collect(),
        })
    }

    /// Whether there are games to play or odds to find, and so the files of `run` to write.
    pub fn has_rows(&self) -> bool {
        self.train.is_none() && (self.games > 0 || self.exact != Exactness::Never)
    }

    /// Refuses a plan that shards would have nothing to do for.
    pub fn needs_games(&self) -> Result<()> {
        if self.games == 0 {
            return Err(Error::input("there are no games to share among shards")
                .help("use a plain `run`, or give --games"));
        }
        Ok(())
    }

    pub fn rows(&self) -> usize {
        self.cases
            .iter()
            .map(|case| case.policies.len() * self.seeds.len())
            .sum()
    }
}

fn read_seeds(given: &[Given], only_one: bool) -> Result<Vec<u64>> {
    let (mut seeds, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |text: &str| {
        let list = text.trim_matches(['[', ']']).trim().trim_end_matches(',');
        let is_grouped = |end: &str| {
            end.contains(',')
                && input::count("seed", end.trim_start_matches('='), 0..=u64::MAX).is_ok()
        };
        if !text.starts_with('[') && list.split("..").any(is_grouped) {
            return Err(Error::input(format!(
                "the seed {} is ambiguous: its comma could group digits or part a list",
                quote(text)
            ))
            .help(format!("write `{}` or `[{list}]`", list.replace(',', ""))));
        }
        for part in list.split(',') {
            for seed in input::whole_range("seed", part, 0..=u64::MAX)? {
                if !seen.insert(seed) {
                    return Err(Error::input(format!("the seed {seed} is given twice"))
                        .help("give each seed once"));
                } else if only_one && !seeds.is_empty() {
                    return Err(Error::input("training takes one seed")
                        .help("for several independent learners, set `learners`"));
                }
                seeds.push(seed);
                check_rows(seeds.len())?;
            }
        }
        Ok(())
    };
    given.iter().try_for_each(|given| given.parse(&mut add))?;
    Ok(if seeds.is_empty() { vec![0] } else { seeds })
}

/// Parses the policies, each of whose rows is repeated so many `times`.
fn read_policies(policies: &[(Option<Given>, Given)], times: usize) -> Result<Vec<Listed>> {
    let (mut listed, mut labels, mut rows) = (Vec::new(), HashSet::new(), 0usize);
    for (label, given) in policies {
        let template = given.parse(Template::parse).map_err(|error| match label {
            Some(label) if is_setting(label.text()) => error.help(format!(
                "if `{}` is a setting, move it above `[policies]`",
                label.text()
            )),
            _ => error,
        })?;
        rows = rows.saturating_add(template.choices().len().saturating_mul(times));
        check_rows(rows).map_err(|error| given.blame(error))?;
        let text = match label {
            Some(label) => label.parse(input::label)?,
            None => given
                .text()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        };
        if !labels.insert(text.clone()) {
            let twice = Error::input(format!("{} is given twice", quote(&text)))
                .help("give each policy once, or under labels that differ");
            return Err(label.as_ref().unwrap_or(given).blame(twice));
        }
        listed.push(Listed {
            label: text,
            given: given.clone(),
            template,
        });
    }
    Ok(listed)
}

impl Case {
    fn new(problem: Problem, listed: &[Listed], request: &mut Request) -> Result<Self> {
        let (mut compiler, mut entrants) =
            (Compiler::new(&problem, &mut request.sources), Vec::new());
        for Listed {
            label,
            given,
            template,
        } in listed
        {
            if template.runs_program() && !request.is_trusted {
                let refusal = Error::input("this policy runs another program")
                    .help("if you trust the file, add --allow-external");
                return Err(given.blame(refusal));
            }
            for choice in template.choices() {
                let compiled = given.parse(|_| compiler.compile(template, &choice))?;
                if request.explain && !states_weights(&*compiled.policy) {
                    return Err(given.blame(has_no_weights()));
                }
                let parameters = template.columns().map(str::to_string).zip(choice).collect();
                entrants.push(PlannedPolicy {
                    variant: Variant {
                        label: label.clone(),
                        spec: compiled.spec.clone(),
                        parameters,
                    },
                    compiled,
                });
            }
        }
        Ok(Self {
            problem,
            policies: entrants,
        })
    }
}

impl Variant {
    /// The label, and the values of its sweeps: `delayed: at = 10`.
    pub fn name(&self) -> String {
        let show = |(column, value): &(String, f64)| {
            format!(
                "{} = {}",
                parameter_name(column),
                Formula::write_number(*value)
            )
        };
        let values: Vec<String> = self.parameters.iter().map(show).collect();
        if values.is_empty() {
            self.label.clone()
        } else {
            format!("{}: {}", self.label, values.join(", "))
        }
    }
}

/// `at` for `param_at`, and `#2` for `param_2`.
pub fn parameter_name(column: &str) -> String {
    let name = column.trim_start_matches("param_");
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("#{name}")
    } else {
        name.to_string()
    }
}
