//! The tables and the charts of `estimate`.

use super::results::Estimated;
use super::{chart, tables};
use crate::tasks::outputs::Outputs;

pub const OUTPUTS: Outputs<Estimated> = Outputs {
    tables: &[tables::ESTIMATES, tables::WALKS],
    charts: &[chart::CHART],
};
