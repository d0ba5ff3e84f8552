//! What the settings of any kind of job tell a plan.

use peglab_engine::error::Result;
use peglab_engine::input::Given;
use peglab_engine::stats::Precision;

use super::{DEFAULT_TOP, Declared, Exactness, Handicaps, Options, Seeds};

/// Settings that have been read key by key, and can be checked as a whole.
pub trait Settled: Declared {
    /// Refuses what does not go together, and gives the defaults that depend on what was `given`.
    fn settle(&mut self, given: &Options) -> Result<()>;

    fn outline(&self) -> Outline;

    fn checked(given: &Options) -> Result<Self> {
        let mut settings: Self = given.read()?;
        settings.settle(given)?;
        Ok(settings)
    }
}

/// The rows of a job, whatever its kind.
pub struct Outline {
    /// Or walks, for each row; with a `precision`, at most.
    pub games: u64,
    pub precision: Option<Precision>,
    pub seeds: Seeds,
    pub exact: Exactness,
    pub top: usize,
    /// The slips and the openings under which each policy has a row.
    pub handicaps: Handicaps,
    /// Those that play if the experiment lists none. `None` if it may list none.
    pub default_policies: Option<&'static [&'static str]>,
    /// Whether every policy must state its weights.
    pub needs_weights: bool,
    /// A policy whose sweeps are searched, and give no rows.
    pub template: Option<Given>,
}

impl Outline {
    /// That of a job whose rows are its problems alone.
    pub fn without_policies(games: u64, seeds: &Seeds) -> Self {
        Self {
            games,
            precision: None,
            seeds: seeds.clone(),
            exact: Exactness::Auto,
            top: DEFAULT_TOP,
            handicaps: Handicaps::default(),
            default_policies: None,
            needs_weights: false,
            template: None,
        }
    }
}
