//! Results against one swept number, with a line for each policy that sweeps it.

use super::parameter::Sweep;
use crate::render::charts::axis::Axis;
use crate::render::charts::figure::{BLUE, Colour, Figure, GREY, INK, Mark, Panel, Point, Symbol};
use crate::render::merit::Metric;
use crate::tasks::run::charts::ceiling;
use crate::tasks::run::charts::pooling::Summary;

pub struct Curve<'a> {
    pub sweep: &'a Sweep<'a>,
    /// It needs none if it has its panel to itself.
    pub colour: Option<Colour>,
}

/// There is at least one of `curves`.
pub fn panel(
    figure: &mut Figure,
    curves: &[Curve<'_>],
    baseline: Option<&Summary>,
    metric: Metric,
    y: &Axis,
) -> Panel {
    let mut marks = Vec::new();
    if let Some(baseline) = baseline
        && let Some(value) = baseline.reading(metric).value()
    {
        figure.add_key(Symbol::Dashes(GREY), &baseline.as_baseline());
        marks.push(Mark::horizontal_rule(value, GREY));
    }
    let ceilings = curves
        .iter()
        .flat_map(|curve| curve.points(|own| own.ceiling_of(metric)));
    let mut ceilings: Vec<Point> = ceilings.collect();
    ceilings.sort_by(|a, b| a.0.total_cmp(&b.0));
    ceilings.dedup();
    marks.extend(ceiling::curve(figure, ceilings));
    for curve in curves {
        curve.mark(figure, &mut marks, metric);
    }
    let parameters = curves.iter().map(|curve| &curve.sweep.parameters[0]);
    let x = curves[0].sweep.parameters[0].joined(parameters);
    Panel::new(x.axis_of_values(), y.clone(), marks)
}

impl Curve<'_> {
    /// From left to right.
    fn points(&self, height: impl Fn(&Summary) -> Option<f64>) -> Vec<Point> {
        let x = &self.sweep.parameters[0];
        let point = |variant: &&Summary| Some((x.value_of(variant), height(variant)?));
        let mut points: Vec<Point> = self.sweep.variants.iter().filter_map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }

    fn mark(&self, figure: &mut Figure, marks: &mut Vec<Mark>, metric: Metric) {
        let points = self.points(|variant| variant.reading(metric).value());
        let exact_points = self.points(|variant| variant.reading(metric).exact);
        let is_exact = points.len() > 1 && exact_points.len() == points.len();
        let colour = self.colour.unwrap_or(INK);
        if is_exact {
            match self.colour {
                Some(_) => figure.add_note("Solid lines are exact."),
                None => figure.add_key(Symbol::Line(INK), "exact line"),
            }
            marks.push(Mark::Line(points, colour));
        } else if points.len() > 1 {
            figure.add_note("Dashes join figures that rest on samples.");
            marks.push(Mark::Dashes(points, self.colour.unwrap_or(BLUE)));
        }
        for variant in &self.sweep.variants {
            let at = |y| (self.sweep.parameters[0].value_of(variant), y);
            let reading = variant.reading(metric);
            reading.mark_sampled(figure, marks, self.colour.unwrap_or(BLUE), at);
            if !is_exact {
                reading.mark_exact(figure, marks, at);
            }
        }
    }
}
