//! An experiment that has been checked as a whole. Nothing downstream checks it again.

pub mod boards;
pub mod design;
mod distinct;
pub mod listed;
pub mod paths;
pub mod policies;
pub mod problems;
pub mod puzzles;
pub mod record;
#[cfg(test)]
mod set_tests;
pub mod shard;

use boards::GivenBoard;
use design::{Design, ListedPolicy};
use distinct::{Asked, Joined};
use policies::{Entrant, ParsedPolicy, external_refusal, parameter_columns, parse_policies};

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Position, Problem, ProblemKey, Symmetry};
use peglab_engine::input::{self, Given};
use peglab_engine::limits::Limits;
use peglab_engine::policy::{Policy, Shared, has_no_weights, states_weights};
use peglab_engine::search::is_hopeless;
use peglab_engine::spec::{Compiler, Sets, Sources, Template};
use peglab_engine::stats::Precision;

use crate::settings::{Exactness, Handicaps, check_rows};
use crate::table::Variant;
use crate::tasks::Task;

pub struct Plan {
    pub title: Option<String>,
    pub cases: Vec<Case>,
    /// For each row; with a `precision`, at most.
    pub games: u64,
    pub precision: Option<Precision>,
    pub seeds: Vec<u64>,
    pub exact: Exactness,
    /// The most positions for a row's odds or a ceiling, where a front sets that round by round.
    /// It then also tells of what is missing.
    pub reach: Option<u64>,
    /// How many of the best policies are shown beside the baseline.
    pub top: usize,
    /// Each policy has a row for each of them, in their order.
    pub handicaps: Handicaps,
    pub task: Task,
    /// The `param_` columns.
    pub columns: Vec<String>,
    /// What it was made from, with its default policies and its title as checked.
    pub design: Design,
    pub(super) boards: Vec<GivenBoard>,
    parsed: Vec<ParsedPolicy>,
    /// The policy whose sweeps it searches, if it does.
    template: Option<Given>,
    /// Whether that runs a program.
    tunes_program: bool,
    /// Whether every policy must state its weights.
    pub needs_weights: bool,
    /// The files that the policies have read, which are never read again.
    sources: Mutex<Sources>,
}

/// One problem, with every policy that plays it.
pub struct Case {
    pub problem: Problem,
    pub policies: Vec<PlannedPolicy>,
    /// The start of each problem that it counts for in a mean, its own first.
    pub stands_for: Vec<Position>,
    /// That of a puzzle of a set, if it has one.
    pub grade: Option<u8>,
    is_hopeless: OnceLock<bool>,
}

impl Case {
    /// Whether a short search proves that it cannot be won. That is made only once.
    pub fn is_hopeless(&self, limits: &Limits) -> Result<bool> {
        if let Some(&known) = self.is_hopeless.get() {
            return Ok(known);
        }
        let found = is_hopeless(&self.problem, limits)?;
        Ok(*self.is_hopeless.get_or_init(|| found))
    }

    /// Whether that search has been made, and has proved it.
    pub fn is_known_to_be_hopeless(&self) -> bool {
        self.is_hopeless.get() == Some(&true)
    }
}

/// The problems that `distinct` asks for, which may share a row with their images.
pub fn joinable_problems(design: &Design) -> Result<Vec<ProblemKey>> {
    if design.problems.starts.is_empty() {
        return Ok(Vec::new());
    }
    let asked = design.problems.list()?;
    let joinable = asked.iter().filter(|one| one.may_be_joined);
    Ok(joinable.map(|one| one.puzzle.problem().key()).collect())
}

/// What is known of a policy before it is made to play.
pub struct PlannedPolicy {
    pub variant: Variant,
    /// What plays this row when it is given the row's slip and opening.
    pub rule: String,
    pub states_weights: bool,
    pub runs_program: bool,
}

impl PlannedPolicy {
    /// Whether code from outside peglab has a say in its moves.
    pub fn is_foreign(&self) -> bool {
        let stand_in = format!("{}(", ListedPolicy::OWN);
        self.runs_program || self.variant.spec.contains(&stand_in)
    }
}

impl Plan {
    pub fn new(design: &Design, mut task: Task) -> Result<Self> {
        let asked = design.problems.list()?;
        let problems: Vec<&Problem> = asked.iter().map(|one| one.puzzle.problem()).collect();
        task.suit(&problems);
        let mut plan = Self::without_cases(design, task)?;
        let fewest_cases = distinct::join_without_policies(&asked).len();
        let repeats = fewest_cases.saturating_mul(plan.seeds.len());
        let repeats = repeats.saturating_mul(plan.handicaps.count());
        check_rows(repeats)?;
        let sets = plan.sources().sets.clone();
        plan.parsed = parse_policies(&plan.design, &sets, repeats)?;
        plan.columns = parameter_columns(&plan.parsed, &plan.handicaps);
        if let Some(given) = &plan.template {
            plan.tunes_program = given
                .parse(|text| plan.read_template(text, &sets))?
                .runs_program();
        }
        for of_board in distinct::by_board(&asked) {
            plan.add_cases(of_board)?;
        }
        Ok(plan)
    }

    /// Adds the cases of one board.
    fn add_cases(&mut self, asked: &[Asked]) -> Result<()> {
        let symmetries = match asked.iter().find(|one| one.may_be_joined) {
            Some(one) => self.symmetries_of_policies(one.puzzle.problem())?,
            None => Vec::new(),
        };
        for Joined { first, stands_for } in distinct::join(asked, &symmetries) {
            let problem = first.puzzle.problem().clone();
            let policies = self.check_policies(&problem)?;
            let rows_of_case = policies.len().max(1) * self.seeds.len();
            check_rows(rows_of_case.saturating_mul(self.cases.len() + 1))?;
            self.cases.push(Case {
                grade: first.grade,
                problem,
                policies,
                stands_for,
                is_hopeless: OnceLock::new(),
            });
        }
        Ok(())
    }

    /// The symmetries of the board of `problem` that every policy says it has.
    ///
    /// They are asked without a goal. One that is made for its goal, as `optimal` is, is made
    /// afresh for the image of that goal, and problems are joined only if their goals are images.
    /// So it is for one that names the set `start` or `goal`.
    fn symmetries_of_policies(&self, problem: &Problem) -> Result<Vec<Symmetry>> {
        let problem = problem.without_goal();
        let mut sources = self.sources();
        let compiler = &mut Compiler::for_symmetries(&problem, &mut sources);
        let mut policies = self.policies_by(compiler)?;
        policies.extend(self.rule_of_template(compiler)?);
        let mut symmetries = problem.board().symmetries().to_vec();
        symmetries.retain(|symmetry| policies.iter().all(|policy| policy.has_symmetry(symmetry)));
        Ok(symmetries)
    }

    fn read_template(&self, text: &str, sets: &Sets) -> Result<Template> {
        let template = Template::parse_to_tune(text, sets)?;
        if template.runs_program() && !self.design.allows_external {
            return Err(external_refusal());
        }
        Ok(template)
    }

    /// One rule of the template, if it tunes one. Only numbers are swept, so the others have the same
    /// symmetries. A sum has all those of the board.
    fn rule_of_template(&self, compiler: &mut Compiler<'_>) -> Result<Option<Shared>> {
        let Some(given) = &self.template else {
            return Ok(None);
        };
        given.parse(|text| {
            let template = self.read_template(text, compiler.sets())?;
            let first_values: Vec<f64> = template.values().map(|values| values[0]).collect();
            let rule = compiler.compile(&template, &first_values)?;
            Ok(Some(rule.policy))
        })
    }

    fn without_cases(design: &Design, task: Task) -> Result<Self> {
        let outline = task.outline();
        let mut design = design.clone();
        match (design.policies.first(), outline.default_policies) {
            (Some(listed), None) => {
                let message = format!("`policies` cannot stand beside `{}`", task.kind().name());
                let refusal = Error::input(message).help("keep one of the two");
                return Err(listed.text.blame(refusal));
            }
            (None, Some(defaults)) => {
                let listed = |&text: &&str| ListedPolicy::unlabelled(text.into());
                design.policies = defaults.iter().map(listed).collect();
            }
            _ => {}
        }
        if design.policies.is_empty() && !outline.handicaps.is_empty() {
            return Err(
                Error::input("a slip or an opening needs a policy to bear on")
                    .help("add a policy, or leave it out"),
            );
        }
        let boards = design.problems.boards()?;
        for given in &boards {
            input::label(given.board.name())?;
        }
        let paths = design.paths.clone();
        let sources = Sources {
            sets: Sets::new(&design.sets, design.problems.notation()?)?,
            base: paths.base,
            moved: paths.moved_models,
            workdir: paths.workdir,
            ..Sources::default()
        };
        Ok(Self {
            title: design.title.as_deref().map(input::title).transpose()?,
            cases: Vec::new(),
            games: outline.games,
            precision: outline.precision,
            seeds: outline.seeds.0,
            exact: outline.exact,
            reach: None,
            top: outline.top,
            handicaps: outline.handicaps,
            task,
            columns: Vec::new(),
            design,
            boards,
            parsed: Vec::new(),
            template: outline.template,
            tunes_program: false,
            needs_weights: outline.needs_weights,
            sources: Mutex::new(sources),
        })
    }

    /// Makes every policy once, to find what would stop it from playing `problem`.
    fn check_policies(&self, problem: &Problem) -> Result<Vec<PlannedPolicy>> {
        let mut sources = self.sources();
        let mut compiler = Compiler::new(problem, &mut sources);
        self.rule_of_template(&mut compiler)?;
        let mut planned = Vec::new();
        for parsed in &self.parsed {
            for Entrant {
                compiled,
                variant,
                rule,
            } in parsed.entrants(&mut compiler, &self.handicaps)?
            {
                let states_weights = states_weights(&*compiled.policy);
                if self.needs_weights && !states_weights {
                    return Err(parsed.text.blame(has_no_weights()));
                }
                planned.push(PlannedPolicy {
                    variant,
                    rule,
                    states_weights,
                    runs_program: compiled.runs_program,
                });
            }
        }
        Ok(planned)
    }

    /// Makes the policies of a case, in its order. The plan does not keep them, since one that has
    /// played may hold a large table or a running program.
    pub fn make_policies(&self, case: &Case) -> Result<Vec<Arc<dyn Policy>>> {
        self.policies_by(&mut Compiler::new(&case.problem, &mut self.sources()))
    }

    fn policies_by(&self, compiler: &mut Compiler<'_>) -> Result<Vec<Arc<dyn Policy>>> {
        let mut policies = Vec::new();
        for parsed in &self.parsed {
            let entrants = parsed.entrants(compiler, &self.handicaps)?;
            policies.extend(entrants.into_iter().map(|entrant| entrant.compiled.policy));
        }
        Ok(policies)
    }

    pub(super) fn sources(&self) -> MutexGuard<'_, Sources> {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        self.parsed.iter().map(|parsed| parsed.label.as_str())
    }

    /// Whether its problems are a set of puzzles, which is reported as a whole.
    pub fn is_of_set(&self) -> bool {
        self.design.problems.set.is_some()
    }

    pub fn runs_program(&self) -> bool {
        self.tunes_program || self.parsed.iter().any(ParsedPolicy::runs_program)
    }

    pub fn rows(&self) -> usize {
        let policies: usize = self.cases.iter().map(|case| case.policies.len()).sum();
        policies * self.seeds.len()
    }
}
