//! An experiment that searches for the best rule.

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::game::Problem;
use peglab_engine::input::Given;
use peglab_engine::policy::Shared;
use peglab_engine::spec::{Compiler, Template};
use peglab_engine::tune::{Rules, Settings, Start, Task};

use crate::experiment::Experiment;
use crate::plan::Plan;
use crate::plan::policies::external_refusal;

impl Experiment {
    /// Makes this a search among the sums of at most so many features, as `peglab tune` is.
    /// The other keys of `[tune]` come from a file or a text, as those of `[train]` do.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::parse("start = 1\n[tune]\ntrials = 5000")?;
    /// let results = experiment.tune_terms(2).run(&Limits::default())?;
    /// let best = results.table("tuning")?.rows().next().unwrap();
    /// assert!(best.number("score")? >= Some(0.5));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn tune_terms(mut self, terms: usize) -> Self {
        self.tuning().rules = Rules::Terms(terms);
        self
    }

    /// Makes this a search among the values of the sweeps in `template`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().start("5").tune_policy("switch(at = 1..13)");
    /// let results = experiment.run(&Limits::default())?;
    /// let best = results.table("tuning")?.rows().next().unwrap();
    /// assert!(best.text("spec")?.starts_with("switch(at = 10,"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[must_use]
    pub fn tune_policy(mut self, template: &str) -> Self {
        self.tuning().rules = Rules::Template(template.into());
        self
    }

    pub(crate) fn tuning(&mut self) -> &mut Settings {
        self.tune.get_or_insert_default()
    }

    /// Puts a template that the user typed in place of a file's rules, as
    /// [`replace_policies`](Self::replace_policies) does.
    pub(crate) fn replace_template(&mut self, text: Given) {
        self.replace_policies(Vec::new());
        self.tuning().rules = Rules::Template(text);
    }
}

impl Plan {
    /// Refuses a search that could not be done. Returns whether its rules run a program.
    pub fn check_tuning(&self, settings: &Settings) -> Result<bool> {
        if let Rules::Terms(terms) = settings.rules {
            // Rust code can set a number that no file could hold.
            Settings::parse_terms(&terms.to_string())?;
        }
        let experiment = &self.experiment;
        let has_other_work = experiment.train.is_some()
            || !experiment.policies.is_empty()
            || experiment.enumerate
            || experiment.wins_only
            || experiment.explain;
        if has_other_work {
            return Err(Error::input("an experiment that tunes can do nothing else")
                .help("move the rest to an experiment of its own"));
        }
        if self.seeds.len() > 1 {
            return Err(Error::input("tuning takes one seed").help("tune once for each"));
        }
        if self.games == 0 {
            return Err(
                Error::input("tuning needs games where exact odds are costly")
                    .help_with("ask for some", Setting::Games),
            );
        }
        for case in &self.cases {
            check_opening(settings.opening, &case.problem)?;
        }
        let Rules::Template(given) = &settings.rules else {
            return Ok(false);
        };
        for case in &self.cases {
            self.rule_of_template(&case.problem)?;
        }
        given.parse(|text| Ok(self.read_template(text)?.runs_program()))
    }

    fn read_template(&self, text: &str) -> Result<Template> {
        let template = Template::parse_to_tune(text, &self.sources().sets)?;
        if template.runs_program() && !self.experiment.allows_external {
            return Err(external_refusal());
        }
        Ok(template)
    }

    /// One rule of the template, if it tunes one. Only numbers are swept, so the others have the same
    /// symmetries. A sum has all those of the board.
    pub fn rule_of_template(&self, problem: &Problem) -> Result<Option<Shared>> {
        let Some(Rules::Template(given)) = self.tune.as_ref().map(|settings| &settings.rules)
        else {
            return Ok(None);
        };
        given.parse(|text| {
            let template = self.read_template(text)?;
            let first_values: Vec<f64> = template.values().map(|values| values[0]).collect();
            let mut sources = self.sources();
            let rule = Compiler::new(problem, &mut sources).compile(&template, &first_values)?;
            Ok(Some(rule.policy))
        })
    }

    /// The games that were asked for, if any were.
    pub fn chosen_games(&self) -> Option<u64> {
        self.experiment.games.as_ref().map(|_| self.games)
    }

    /// A search for each board.
    pub fn tuning_tasks<'a>(&self, settings: &'a Settings) -> Result<Vec<Task<'a>>> {
        let problems = &self.experiment.problems;
        let mut tasks = Vec::new();
        for given in &self.boards {
            let mut starts = Vec::new();
            for case in &self.cases {
                if case.problem.board().name() == given.board.name() {
                    starts.push(Start {
                        problem: case.problem.clone(),
                        weight: case.stands_for.len() as f64,
                    });
                }
            }
            tasks.push(Task {
                settings,
                starts,
                usual_starts: problems.for_every_hole(&given.board)?,
                games: self.chosen_games(),
                seed: self.seeds[0],
                sources: self.sources().clone(),
            });
        }
        Ok(tasks)
    }
}

fn check_opening(opening: usize, problem: &Problem) -> Result<()> {
    let most_moves = problem.start().pegs() - 1;
    if most_moves == 0 {
        let message = format!("there is nothing to tune on {problem}, which has one peg");
        return Err(Error::input(message).help("give a start with more pegs"));
    }
    if opening >= most_moves {
        let message = format!("an opening of {opening} leaves a rule no move on {problem}");
        let fix = format!("give an opening of at most {}", most_moves - 1);
        return Err(Error::input(message).help(fix));
    }
    Ok(())
}
