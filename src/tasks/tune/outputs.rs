//! The tables and the charts of `tune`.

use super::results::Tuned;
use super::set::SET;
use super::{chart, tables};
use crate::tasks::outputs::Outputs;
use crate::tasks::set;

pub const OUTPUTS: Outputs<Tuned> = Outputs {
    tables: &[tables::TUNING, tables::OPENINGS, tables::CEILINGS, SET],
    charts: &[chart::CHART, set::CHART],
};
