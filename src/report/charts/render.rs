//! Drawing a figure as SVG with `plotters`, and that SVG as PNG with `resvg`.

use std::sync::LazyLock;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use resvg::{tiny_skia, usvg};

use super::axis::Axis;
use super::figure::{self, Colour, Figure, INK, Mark, PALE, Panel, Point, Row};
use super::text::{FONT, FONTS, fit, width, wrap, wrap_into};
use crate::error::{Error, Result, Setting};

const WIDTH: i32 = 1100;
const MARGIN: i32 = 24;
/// Pixels of a PNG to a unit of the SVG.
const SCALE: f32 = 1.5;
/// Sizes of text, as `plotters` counts them.
const TITLE: i32 = 26;
const BODY: i32 = 17;
const SMALL: i32 = 14;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Pixel = (i32, i32);
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub fn svg(figure: &Figure, title: Option<&str>) -> Result<String> {
    LazyLock::force(&FONTS);
    let room = WIDTH - 2 * MARGIN;
    let title = title.map(|title| {
        if title.ends_with(['.', '?', '!']) {
            title.to_string()
        } else {
            format!("{title}.")
        }
    });
    let notes = title
        .into_iter()
        .chain(figure.notes.iter().cloned())
        .collect::<Vec<_>>()
        .join(" ");
    let titles = wrap(&figure.title, TITLE, room)
        .into_iter()
        .map(|line| (line, TITLE, INK));
    let lines: Vec<_> = titles
        .chain(
            wrap(&notes, BODY, room)
                .into_iter()
                .map(|line| (line, BODY, figure::GREY)),
        )
        .collect();
    let keys = place_keys(figure, room);
    let keys_top = MARGIN + lines.iter().map(|line| line.1 + 5).sum::<i32>();
    let head = keys_top + keys.last().map_or(0, |key| key.0.1 + 26);
    let rows: Vec<(&Row, Layout)> = figure
        .rows
        .iter()
        .map(|row| (row, Layout::of(row)))
        .collect();
    let row_height = |row: &Row, layout: &Layout| {
        row.height as i32 + layout.extra + if row.heading.is_some() { 34 } else { 0 }
    };
    let height = head
        + rows
            .iter()
            .map(|(row, layout)| row_height(row, layout))
            .sum::<i32>()
        + MARGIN / 2;

    let mut svg = String::new();
    let draw = |area: Area<'_>| -> Drawn {
        area.fill(&WHITE)?;
        let mut top = MARGIN;
        for (line, size, colour) in &lines {
            write(
                &area,
                line,
                (MARGIN, top + size / 2 - 4),
                *size,
                *colour,
                HPos::Left,
            )?;
            top += size + 5;
        }
        for (((x, y), meaning), (sample, _)) in keys.iter().zip(&figure.legend) {
            let (x, y) = (MARGIN + x, keys_top + y + 11);
            draw_mark(&area, &as_key(sample), 6, 1.0, &|(dx, dy)| {
                (x + 11 + dx as i32, y + dy as i32)
            })?;
            write(&area, meaning, (x + 28, y), BODY - 1, INK, HPos::Left)?;
        }
        top = head;
        for (row, layout) in &rows {
            if let Some(heading) = &row.heading {
                write(
                    &area,
                    &fit(heading, BODY + 2, room),
                    (MARGIN, top + 22),
                    BODY + 2,
                    INK,
                    HPos::Left,
                )?;
            }
            top += row_height(row, layout);
            draw_row(&area, row, layout, top - row.height as i32)?;
        }
        area.present()
    };
    draw(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area())
        .map_err(undrawable)?;
    Ok(svg)
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    let resolvers = usvg::Resolvers {
        font: &*FONTS,
        ..usvg::Resolvers::default()
    };
    let tree =
        usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(undrawable)?;
    let (width, height) = (
        (tree.size().width() * SCALE) as u32,
        (tree.size().height() * SCALE) as u32,
    );
    let mut pixels =
        tiny_skia::Pixmap::new(width, height).ok_or_else(|| undrawable("it is too large"))?;
    pixels.data_mut().fill(255);
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(SCALE, SCALE),
        &mut pixels.as_mut(),
    );
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(pixels.data()))
        .map_err(undrawable)?;
    Ok(bytes)
}

fn undrawable(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot draw a chart: {cause}"))
        .help_with("get the CSV files alone", Setting::NoCharts)
}

/// Where each key of the legend begins, with its text.
fn place_keys(figure: &Figure, room: i32) -> Vec<(Pixel, String)> {
    let mut next = (0, 0);
    let place = |(_, meaning): &(Mark, String)| {
        let meaning = fit(meaning, BODY - 1, room - 60);
        let length = width(&meaning, BODY - 1) + 50;
        let at = if next.0 + length > room {
            (0, next.1 + 22)
        } else {
            next
        };
        next = (at.0 + length, at.1);
        (at, meaning)
    };
    figure.legend.iter().map(place).collect()
}

/// A mark of the same kind and colour, in pixels around the origin.
fn as_key(sample: &Mark) -> Mark {
    let across = vec![(-11.0, 0.0), (11.0, 0.0)];
    match *sample {
        Mark::Bar(_, _, colour) => Mark::Bar((-8.0, -6.0), (8.0, 6.0), colour),
        Mark::Line(_, colour) => Mark::Line(across, colour),
        Mark::Dashes(_, colour) => Mark::Dashes(across, colour),
        Mark::Band(_, colour) => Mark::Band(vec![(-11.0, -6.0, 6.0), (11.0, -6.0, 6.0)], colour),
        _ => sample.clone(),
    }
}

/// How a row's panels share its width.
struct Layout {
    size: i32,
    /// For each panel: the room for its y axis, and the lines of its title.
    panels: Vec<(i32, Vec<String>)>,
    /// The plots are equally wide, however long the labels beside them.
    plot: i32,
    /// The height of the lines of title beyond the first.
    extra: i32,
}

impl Layout {
    fn of(row: &Row) -> Self {
        let size = if row.columns > 2 { SMALL } else { BODY - 1 };
        let gutter = |panel: &Panel| {
            let ticks = panel
                .y
                .ticks
                .iter()
                .map(|tick| width(&tick.1, size))
                .max()
                .unwrap_or(0)
                .min(380);
            if panel.is_picture {
                0
            } else {
                ticks
                    + 10
                    + if panel.y.label.is_empty() {
                        0
                    } else {
                        size + 6
                    }
            }
        };
        let gutters: Vec<i32> = row.panels.iter().map(gutter).collect();
        let taken: i32 = gutters.iter().cycle().take(row.columns).sum();
        let plot = (WIDTH - 2 * MARGIN - taken + 16) / row.columns as i32 - 16;
        let titles = row
            .panels
            .iter()
            .map(|panel| wrap_into(3, &panel.title, size, plot + 14));
        let panels: Vec<_> = gutters.into_iter().zip(titles).collect();
        let lines = panels
            .iter()
            .map(|(_, title)| title.len() as i32)
            .fold(1, i32::max);
        Self {
            size,
            panels,
            plot,
            extra: (lines - 1) * size,
        }
    }
}

fn draw_row(area: &Area<'_>, row: &Row, layout: &Layout, top: i32) -> Drawn {
    let (&Layout { size, plot, .. }, mut left) = (layout, MARGIN);
    for (panel, (gutter, title)) in row.panels.iter().zip(&layout.panels) {
        left += gutter;
        let below = if panel.is_picture { 8 } else { 2 * size + 18 };
        let above = if title.is_empty() { 10 } else { size + 16 };
        for (up, line) in (0..).zip(title.iter().rev()) {
            let at = (left + plot / 2, top + above - size / 2 - 5 - up * size);
            write(area, line, at, size, INK, HPos::Center)?;
        }
        draw_panel(
            area,
            panel,
            (left, top + above),
            (plot, row.height as i32 - above - below),
            (*gutter, below),
            size,
        )?;
        left += plot + 16;
    }
    Ok(())
}

/// `axis` with every second, third, … tick, whichever first leaves room between the labels.
fn thinned(axis: &Axis, size: i32, length: i32) -> Axis {
    let apart = |a: &(f64, String), b: &(f64, String)| {
        let needed = (width(&a.1, size) + width(&b.1, size)) / 2 + 4;
        (axis.place(a.0) - axis.place(b.0)).abs() * f64::from(length) >= f64::from(needed)
    };
    let mut thinned = axis.clone();
    for step in 1..=axis.ticks.len() {
        thinned.ticks = axis.ticks.iter().step_by(step).cloned().collect();
        if thinned.ticks.array_windows().all(|[a, b]| apart(a, b)) {
            break;
        }
    }
    thinned
}

fn draw_panel(
    area: &Area<'_>,
    panel: &Panel,
    corner: Pixel,
    plot: Pixel,
    gutters: Pixel,
    size: i32,
) -> Drawn {
    let side = plot.0.min(plot.1);
    let (corner, plot) = if panel.is_picture {
        ((corner.0 + (plot.0 - side) / 2, corner.1), (side, side))
    } else {
        (corner, plot)
    };
    let own = area.clone().shrink(
        (corner.0 - gutters.0, corner.1),
        (plot.0 + gutters.0, plot.1 + gutters.1),
    );
    let mut y = panel.y.clone();
    y.ticks
        .iter_mut()
        .for_each(|tick| tick.1 = fit(&tick.1, size, 380));
    let mut chart = ChartBuilder::on(&own)
        .y_label_area_size(gutters.0)
        .x_label_area_size(gutters.1)
        .build_cartesian_2d(thinned(&panel.x, size, plot.0), y)?;
    if !panel.is_picture {
        let text = TextStyle::from((FONT, size)).color(&INK);
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(PALE)
            .axis_style(figure::GREY)
            .label_style(text.clone())
            .axis_desc_style(text)
            .set_all_tick_mark_size(3);
        mesh.y_desc(fit(&panel.y.label, size, plot.1 + 60)).draw()?;
        write(
            area,
            &fit(&panel.x.label, size, plot.0 + 14),
            (corner.0 + plot.0 / 2, corner.1 + plot.1 + size + 17),
            size,
            INK,
            HPos::Center,
        )?;
    }
    let (diamond, step) = (
        (plot.0 / 50).clamp(3, 6),
        f64::from(plot.0) / panel.x.length(),
    );
    panel.marks.iter().try_for_each(|mark| {
        draw_mark(area, mark, diamond, step, &|point| {
            chart.backend_coord(&point)
        })
    })
}

/// `diamond` is the radius of one, and `step` the length of a unit of the x axis.
fn draw_mark(
    area: &Area<'_>,
    mark: &Mark,
    diamond: i32,
    step: f64,
    at: &dyn Fn(Point) -> Pixel,
) -> Drawn {
    let path = |points: &[Point]| points.iter().map(|&point| at(point)).collect::<Vec<_>>();
    match mark {
        Mark::Bar(from, to, colour) => {
            area.draw(&Rectangle::new([at(*from), at(*to)], colour.filled()))
        }
        Mark::Line(points, colour) => {
            area.draw(&PathElement::new(path(points), colour.stroke_width(2)))
        }
        Mark::Dashes(points, colour) => area.draw(&plotters::element::DashedPathElement::new(
            path(points),
            7,
            5,
            colour.stroke_width(2),
        )),
        Mark::Band(spans, colour) => {
            let outline = spans
                .iter()
                .map(|span| at((span.0, span.1)))
                .chain(spans.iter().rev().map(|span| at((span.0, span.2))));
            area.draw(&Polygon::new(outline.collect::<Vec<_>>(), colour.mix(0.2)))
        }
        Mark::Dot(point, colour) => area.draw(&Circle::new(at(*point), 3, colour.filled())),
        Mark::Exact(point) => {
            let (x, y) = at(*point);
            area.draw(&PathElement::new(
                [
                    (x - diamond, y),
                    (x, y - diamond),
                    (x + diamond, y),
                    (x, y + diamond),
                    (x - diamond, y),
                ],
                INK,
            ))
        }
        Mark::Disc(point, radius, colour) => area.draw(&Circle::new(
            at(*point),
            (radius * step) as i32,
            colour.filled(),
        )),
        Mark::Text(point, text, colour) => {
            write(area, text, at(*point), SMALL - 1, *colour, HPos::Center)
        }
    }
}

fn write(area: &Area<'_>, text: &str, at: Pixel, size: i32, colour: Colour, anchor: HPos) -> Drawn {
    if text.is_empty() {
        return Ok(());
    }
    area.draw_text(
        text,
        &TextStyle::from((FONT, size))
            .color(&colour)
            .pos(Pos::new(anchor, VPos::Center)),
        at,
    )
}
