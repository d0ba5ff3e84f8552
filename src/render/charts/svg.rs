//! Drawing a figure as SVG, with `plotters`.

use peglab_engine::error::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};

use super::figure::{
    ColourScale, Figure, GREY, INK, Mark, PALE, Point, Side, Span, Symbol, WHITE, undrawable,
};
use super::layout::{COLOUR_BAR_WIDTH, Label, Page, Part, Pixel, Plot};
use super::options::Size;
use super::text::FONT_FAMILY;

// In pixels.
const LINE_WIDTH: u32 = 2;
const DASH_LENGTH: i32 = 7;
const DASH_GAP: i32 = 5;
const DOT_RADIUS: i32 = 3;
const LARGEST_DIAMOND: i32 = 6;
const CROSS_REACH: i32 = 6;
const TICK_LENGTH: i32 = 3;
const MARK_TEXT_SIZE: i32 = 13;

const COLOUR_BAR_STEPS: i32 = 32;
const BAND_OPACITY: f64 = 0.2;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// How marks go from the units of their axes to pixels.
struct Projection<'a> {
    to_pixel: &'a dyn Fn(Point) -> Pixel,
    pixels_per_x: f64,
    diamond_radius: i32,
}

/// `title` is the user's.
pub fn draw(figure: &Figure, title: Option<&str>, size: Option<Size>) -> Result<String> {
    let page = Page::of(figure, title, size);
    let mut svg = String::new();
    let backend = SVGBackend::with_string(&mut svg, (page.width as u32, page.height as u32));
    draw_page(backend.into_drawing_area(), &page).map_err(undrawable)?;
    if let Some(Size { width, height }) = size {
        // The `viewBox` stays that of the page, which is so enlarged.
        let of_page = format!(r#"width="{}" height="{}""#, page.width, page.height);
        svg = svg.replacen(
            &of_page,
            &format!(r#"width="{width}" height="{height}""#),
            1,
        );
    }
    Ok(svg)
}

fn draw_page(canvas: Canvas<'_>, page: &Page<'_>) -> Drawn {
    canvas.fill(&WHITE)?;
    for part in &page.parts {
        match part {
            Part::Label(label) => draw_label(&canvas, label)?,
            Part::Symbol(symbol, centre) => draw_symbol(&canvas, *symbol, *centre)?,
            Part::Plot(plot) => draw_plot(&canvas, plot)?,
        }
    }
    canvas.present()
}

fn draw_label(canvas: &Canvas<'_>, label: &Label) -> Drawn {
    if label.text.is_empty() {
        return Ok(());
    }
    let style = TextStyle::from((FONT_FAMILY, label.size))
        .color(&label.colour)
        .pos(Pos::new(label.anchor, VPos::Center));
    canvas.draw_text(&label.text, &style, label.at)
}

/// A symbol is a small mark whose units are pixels from its centre.
fn draw_symbol(canvas: &Canvas<'_>, symbol: Symbol, (x, y): Pixel) -> Drawn {
    let ends = [-11.0, 11.0];
    let across = ends.map(|x| (x, 0.0)).into();
    let spans = ends.map(|x| Span {
        x,
        low: -6.0,
        high: 6.0,
    });
    let mark = match symbol {
        Symbol::Bar(colour) => Mark::Bar((-8.0, -6.0), (8.0, 6.0), colour),
        Symbol::Line(colour) => Mark::Line(across, colour),
        Symbol::Dashes(colour) => Mark::Dashes(across, colour),
        Symbol::Band(colour) => Mark::Band(spans.into(), colour),
        Symbol::Dot(colour) => Mark::Dot((0.0, 0.0), colour),
        Symbol::Diamond => Mark::Diamond((0.0, 0.0)),
        Symbol::Cross(colour) => Mark::Cross((0.0, 0.0), colour),
    };
    let projection = Projection {
        to_pixel: &|(right, down)| (x + right as i32, y + down as i32),
        pixels_per_x: 1.0,
        diamond_radius: LARGEST_DIAMOND,
    };
    draw_mark(canvas, &mark, &projection)
}

fn draw_plot(canvas: &Canvas<'_>, plot: &Plot<'_>) -> Drawn {
    let corner = (plot.left - plot.gutter, plot.top);
    let size = (plot.width + plot.gutter, plot.height + plot.foot);
    let area = canvas.clone().shrink(corner, size);
    let y_axis = plot.y_axis();
    let y_label = y_axis.label.clone();
    let mut chart = ChartBuilder::on(&area)
        .y_label_area_size(plot.gutter)
        .x_label_area_size(plot.foot)
        .build_cartesian_2d(plot.x_axis(), y_axis)?;

    if !plot.panel.is_picture {
        let text_style = TextStyle::from((FONT_FAMILY, plot.text_size)).color(&INK);
        chart
            .configure_mesh()
            .bold_line_style(PALE)
            .axis_style(GREY)
            .label_style(text_style.clone())
            .axis_desc_style(text_style)
            .set_all_tick_mark_size(TICK_LENGTH)
            .y_desc(y_label)
            .draw()?;
        draw_label(canvas, &plot.x_label())?;
    }

    let projection = Projection {
        to_pixel: &|point| chart.backend_coord(&point),
        pixels_per_x: f64::from(plot.width) / plot.panel.x.length(),
        diamond_radius: (plot.width / 50).clamp(DOT_RADIUS, LARGEST_DIAMOND),
    };
    for mark in &plot.panel.marks {
        draw_mark(canvas, mark, &projection)?;
    }
    if let Side::ColourBar(scale) = &plot.panel.side {
        draw_colour_bar(canvas, plot, scale)?;
    }
    Ok(())
}

fn draw_colour_bar(canvas: &Canvas<'_>, plot: &Plot<'_>, scale: &ColourScale) -> Drawn {
    let left = plot.side_left();
    let right = left + COLOUR_BAR_WIDTH;
    // Each step reaches to the top, under the next, so that no seam shows between them.
    for step in 0..COLOUR_BAR_STEPS {
        let bottom = plot.top + plot.height - plot.height * step / COLOUR_BAR_STEPS;
        let shade = scale.shade_at((f64::from(step) + 0.5) / f64::from(COLOUR_BAR_STEPS));
        canvas.draw(&Rectangle::new(
            [(left, plot.top), (right, bottom)],
            shade.fill.filled(),
        ))?;
    }
    Ok(())
}

fn draw_mark(canvas: &Canvas<'_>, mark: &Mark, projection: &Projection<'_>) -> Drawn {
    let at = projection.to_pixel;
    let path = |points: &[Point]| -> Vec<Pixel> { points.iter().copied().map(at).collect() };
    match mark {
        Mark::Bar(from, to, colour) => {
            canvas.draw(&Rectangle::new([at(*from), at(*to)], colour.filled()))
        }
        Mark::Line(points, colour) => {
            let style = colour.stroke_width(LINE_WIDTH);
            canvas.draw(&PathElement::new(path(points), style))
        }
        Mark::Dashes(points, colour) => {
            let style = colour.stroke_width(LINE_WIDTH);
            let dashes = DashedPathElement::new(path(points), DASH_LENGTH, DASH_GAP, style);
            canvas.draw(&dashes)
        }
        Mark::Band(spans, colour) => {
            let outline = path(&band_outline(spans));
            canvas.draw(&Polygon::new(outline, colour.mix(BAND_OPACITY)))
        }
        Mark::Dot(centre, colour) => {
            canvas.draw(&Circle::new(at(*centre), DOT_RADIUS, colour.filled()))
        }
        Mark::Diamond(centre) => {
            let outline = diamond_outline(at(*centre), projection.diamond_radius);
            canvas.draw(&PathElement::new(outline, INK))
        }
        Mark::Cross(centre, colour) => {
            let style = colour.stroke_width(LINE_WIDTH + 1);
            canvas.draw(&Cross::new(at(*centre), CROSS_REACH, style))
        }
        Mark::Disc(centre, radius, colour) => {
            let radius = (radius * projection.pixels_per_x) as i32;
            canvas.draw(&Circle::new(at(*centre), radius, colour.filled()))
        }
        Mark::Text(centre, text, colour) => {
            let label = Label::centred(text.clone(), at(*centre), MARK_TEXT_SIZE, *colour);
            draw_label(canvas, &label)
        }
    }
}

/// Out along the lower edge, and back along the upper one.
fn band_outline(spans: &[Span]) -> Vec<Point> {
    let lower = spans.iter().map(|span| (span.x, span.low));
    let upper = spans.iter().map(|span| (span.x, span.high));
    lower.chain(upper.rev()).collect()
}

fn diamond_outline((x, y): Pixel, radius: i32) -> [Pixel; 5] {
    let left = (x - radius, y);
    let top = (x, y - radius);
    let right = (x + radius, y);
    let bottom = (x, y + radius);
    [left, top, right, bottom, left]
}
