//! The tables and the charts of `train`.

use super::training::Training;
use super::{chart, tables};
use crate::tasks::outputs::Outputs;

pub const OUTPUTS: Outputs<Training> = Outputs {
    tables: &[tables::LEARNING, tables::BASELINES, tables::SCORES],
    charts: &[chart::CHART],
};
