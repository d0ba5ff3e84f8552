//! A swept policy, and the numbers that vary in it.

use crate::render::charts::axis::{Axis, Extent, Tick, Unit, differ_by};
use crate::tasks::run::charts::pooling::Summary;

const MOST_HEAT_MAP_TICKS: usize = 13;

/// The variants of one swept policy in one place.
pub struct Sweep<'a> {
    pub label: &'a str,
    pub variants: Vec<&'a Summary>,
    /// Those with several values, or else the first.
    pub parameters: Vec<Parameter>,
}

/// One swept number.
pub struct Parameter {
    /// Its place among the parameters of a variant.
    index: usize,
    pub label: String,
    /// Its different values, in order.
    pub steps: Vec<f64>,
}

impl<'a> Sweep<'a> {
    /// The `variants` have equally many parameters, and at least one.
    pub fn of(variants: Vec<&'a Summary>) -> Self {
        let first = &variants[0].variant;
        let all = (0..first.parameters.len()).map(|index| Parameter::of(&variants, index));
        let mut parameters: Vec<Parameter> = all.filter(|own| own.steps.len() > 1).collect();
        if parameters.is_empty() {
            parameters.push(Parameter::of(&variants, 0));
        }
        Self {
            label: &first.label,
            variants,
            parameters,
        }
    }

    pub fn is_curve(&self) -> bool {
        self.parameters.len() == 1
    }
}

fn in_order(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

impl Parameter {
    fn of(variants: &[&Summary], index: usize) -> Self {
        let label = variants[0].sweeps[index].long.clone();
        let values = variants.iter().map(|own| own.variant.parameters[index].1);
        let steps = in_order(values.collect());
        Self {
            index,
            label,
            steps,
        }
    }

    /// The same quantity, with the steps of `others` too.
    pub fn joined<'a>(&self, others: impl Iterator<Item = &'a Self>) -> Self {
        let steps = others.flat_map(|other| &other.steps).chain(&self.steps);
        Self {
            index: self.index,
            label: self.label.clone(),
            steps: in_order(steps.copied().collect()),
        }
    }

    pub fn value_of(&self, summary: &Summary) -> f64 {
        let (_, value) = summary.variant.parameters[self.index];
        value
    }

    /// Which of the steps a variant has.
    pub fn step_of(&self, variant: &Summary) -> usize {
        let value = self.value_of(variant);
        self.steps.partition_point(|&step| step < value)
    }

    /// Whether the steps grow by factors, so that a linear axis would crowd most at its start.
    fn is_geometric(&self) -> bool {
        let first = self.steps[0];
        let median = self.steps[self.steps.len() / 2];
        let last = self.steps[self.steps.len() - 1];
        differ_by(&self.steps, 20.0) && first >= 0.0 && median < 0.3 * last
    }

    /// An axis on which each step stands at its value.
    pub fn axis_of_values(&self) -> Axis {
        let is_whole = self.steps.iter().all(|step| step.fract() == 0.0);
        let unit = if is_whole { Unit::Whole } else { Unit::Plain };
        if self.is_geometric() {
            return Axis::log(&self.label, &self.steps, unit, 7);
        }
        let most_ticks = if is_whole { 17 } else { 8 };
        Axis::linear(&self.label, self.steps.iter().copied(), unit, most_ticks)
    }

    /// An axis on which the steps stand at 0, 1, 2, …, each in a cell of width 1.
    pub fn axis_of_cells(&self) -> Axis {
        let stride = self.steps.len().div_ceil(MOST_HEAT_MAP_TICKS);
        let mut ticks = Vec::new();
        for (index, &step) in self.steps.iter().enumerate().step_by(stride) {
            ticks.push(Tick {
                value: index as f64,
                label: Unit::Plain.write(step),
            });
        }
        let ends = Extent {
            low: -0.5,
            high: self.steps.len() as f64 - 0.5,
        };
        Axis::with_ticks(&self.label, ends, ticks)
    }
}
