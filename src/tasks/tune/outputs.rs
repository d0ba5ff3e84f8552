//! The tables and the charts of `tune`.

use peglab_engine::tune::Tuning;

use super::{chart, tables};
use crate::tasks::outputs::Outputs;

pub const OUTPUTS: Outputs<Tuning> = Outputs {
    tables: &[tables::TUNING, tables::OPENINGS],
    charts: &[chart::CHART],
};
