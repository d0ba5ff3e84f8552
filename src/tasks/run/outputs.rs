//! The tables and the charts of a run.

use super::charts::{self, by_move, convergence, distribution, finishes, ranking, sweep};
use super::results::ProblemResult;
use super::set::SET;
use super::tables::{census, policies};
use crate::tasks::outputs::Outputs;
use crate::tasks::set;

/// All but the saved games, which are streamed, and read only on request.
pub const OUTPUTS: Outputs<ProblemResult> = Outputs {
    tables: &[
        policies::SUMMARY,
        policies::DISTRIBUTION,
        policies::COMPARISONS,
        policies::CONVERGENCE,
        policies::OVERALL,
        SET,
        policies::CEILINGS,
        census::STARTS,
        census::MOVES,
        census::OUTCOMES,
        census::FINISHES,
        census::WINS,
        policies::BY_MOVE,
    ],
    charts: &[
        ranking::CHART,
        sweep::CHART,
        distribution::LINEAR,
        distribution::LOGARITHMIC,
        convergence::BY_SEED,
        convergence::BY_GAMES,
        charts::census::OF_OUTCOMES,
        charts::census::OF_MOVES,
        finishes::CHART,
        by_move::CHART,
        set::CHART,
    ],
};
