//! The tables and the charts of `tune`.

use super::results::Tuned;
use super::{chart, tables};
use crate::tasks::outputs::Outputs;

pub const OUTPUTS: Outputs<Tuned> = Outputs {
    tables: &[tables::TUNING, tables::OPENINGS, tables::CEILINGS],
    charts: &[chart::CHART],
};
