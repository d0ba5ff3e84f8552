//! The tables and the charts of `estimate`.

use super::results::Estimated;
use super::set::SET;
use super::{chart, tables};
use crate::tasks::outputs::Outputs;
use crate::tasks::set;

pub const OUTPUTS: Outputs<Estimated> = Outputs {
    tables: &[tables::ESTIMATES, tables::WALKS, SET],
    charts: &[chart::CHART, set::CHART],
};
