//! Setting boards and their captions on a white card. Lengths are in pixels.

use peglab_engine::game::Board;
use peglab_engine::input::{is_printable, without_bidi_controls};

use super::board::{Figure, INK, LONG_NUMBER, STEP, WHITE};
use super::frame::Frame;
use crate::render::charts::text::{self, FONT_FAMILY};

const MARGIN: f64 = 16.0;
const CORNER_RADIUS: f64 = 12.0;

/// The width of a position's card, and the most height, unless its holes would be too small.
const POSITION_SIDE: f64 = 400.0;
/// Video encoders want the sides of a frame to be multiples of this.
const VIDEO_BLOCK: f64 = 16.0;
/// The width that the boards of a game fill before they wrap.
const ROW_WIDTH: f64 = 960.0;
const FRAME_SIDE: f64 = 216.0;
const LEAST_FRAME_WIDTH: f64 = 140.0;
const LEAST_TITLE_WIDTH: f64 = 320.0;

// Between neighbouring holes. At the least, their numbers can still be read.
const LEAST_STEP: f64 = 24.0;
const LEAST_STEP_FOR_LONG_NUMBERS: f64 = 30.0;
const POSITION_STEP: f64 = 80.0;
const FRAME_STEP: f64 = 32.0;

const TITLE_SIZE: f64 = 16.0;
const CAPTION_SIZE: f64 = 13.0;
/// The height of a line of text over its font's size. `text` measures by that height.
const LINE_HEIGHT: f64 = 1.25;

/// A board at the size at which it is shown.
struct Scaled {
    figure: Figure,
    scale: f64,
    width: f64,
    height: f64,
}

impl Scaled {
    fn to_fit(board: &Board, side: f64, largest_step: f64) -> Self {
        let figure = Figure::of(board);
        let fitting = side / figure.width.max(figure.height);
        let least_step = if board.size() < LONG_NUMBER {
            LEAST_STEP
        } else {
            LEAST_STEP_FOR_LONG_NUMBERS
        };
        let scale = fitting.clamp(least_step / STEP, largest_step / STEP);
        Self {
            width: (figure.width * scale).round(),
            height: (figure.height * scale).round(),
            scale,
            figure,
        }
    }

    /// `elements` of the figure, with the middle of its top edge at this place.
    fn place(&self, elements: &str, middle: f64, top: f64) -> String {
        let left = middle - self.width / 2.0;
        let transform = format!("translate({left:.1} {top:.1}) scale({:.4})", self.scale);
        format!("<g transform=\"{transform}\">{elements}</g>\n")
    }
}

/// One large frame, with room for a line of caption if it has any.
pub fn of_frame(board: &Board, frame: &Frame<'_>, label: &str) -> String {
    let scaled = Scaled::to_fit(board, POSITION_SIDE - 2.0 * MARGIN, POSITION_STEP);
    let with_margins = |side: f64| ((side + 2.0 * MARGIN) / VIDEO_BLOCK).ceil() * VIDEO_BLOCK;
    let width = with_margins(scaled.width).max(POSITION_SIDE);
    let height = with_margins(scaled.height);
    let mut body = scaled.place(
        &scaled.figure.draw(frame),
        width / 2.0,
        (height - scaled.height) / 2.0,
    );
    if frame.caption.is_empty() {
        return card(width, height, label, &body);
    }
    body += &line_of_text(&frame.caption, TITLE_SIZE, width / 2.0, height);
    card(width, height + 2.0 * VIDEO_BLOCK, label, &body)
}

/// One frame without a card, which takes whatever size a page gives it.
pub fn bare(board: &Board, frame: &Frame<'_>, label: &str) -> String {
    let figure = Figure::of(board);
    let view = format!("0 0 {:.0} {:.0}", figure.width, figure.height);
    svg(&format!("viewBox=\"{view}\""), label, &figure.draw(frame))
}

pub fn of_frames(board: &Board, frames: &[Frame<'_>], title: &str, label: &str) -> String {
    let scaled = Scaled::to_fit(board, FRAME_SIDE, FRAME_STEP);
    let frame_width = scaled.width.max(LEAST_FRAME_WIDTH);
    let pitch = frame_width + MARGIN;
    let most_columns = ((ROW_WIDTH / pitch) as usize).max(1);
    // Rows of nearly equal length look better than full ones with a short one last.
    let rows = frames.len().div_ceil(most_columns);
    let columns = frames.len().div_ceil(rows);
    let row_width = columns as f64 * pitch - MARGIN;
    let inner_width = row_width.max(LEAST_TITLE_WIDTH);
    let width = inner_width + 2.0 * MARGIN;

    let title = text::fit(title, line_height(TITLE_SIZE), inner_width as i32);
    let mut body = line_of_text(&title, TITLE_SIZE, width / 2.0, MARGIN);
    let mut top = f64::from(line_height(TITLE_SIZE)) + 2.0 * MARGIN;
    for row in frames.chunks(columns) {
        let mut middle = (width - row_width + frame_width) / 2.0;
        let mut bottom = top;
        for frame in row {
            let elements = scaled.figure.draw(frame);
            body += &scaled.place(&elements, middle, top);

            let height = line_height(CAPTION_SIZE);
            let mut line_top = top + scaled.height + MARGIN / 2.0;
            for line in text::wrap(&frame.caption, height, frame_width as i32) {
                body += &line_of_text(&line, CAPTION_SIZE, middle, line_top);
                line_top += f64::from(height);
            }
            bottom = bottom.max(line_top);
            middle += pitch;
        }
        top = bottom + MARGIN;
    }
    card(width, top, label, &body)
}

fn line_height(size: f64) -> i32 {
    (size * LINE_HEIGHT).round() as i32
}

fn line_of_text(text: &str, size: f64, middle: f64, top: f64) -> String {
    let place = format!(r#"x="{middle:.0}" y="{:.0}""#, top + size);
    let text = escape(text);
    format!("<text {place} font-size=\"{size}\" fill=\"{INK}\">{text}</text>\n")
}

pub fn card(width: f64, height: f64, label: &str, body: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}""#);
    let view =
        format!(r#"{size} viewBox="0 0 {width} {height}" style="max-width:100%;height:auto""#);
    let ground = format!(r#"<rect {size} rx="{CORNER_RADIUS}" fill="{WHITE}"/>"#);
    svg(&view, label, &format!("{ground}\n{body}"))
}

fn svg(view: &str, label: &str, body: &str) -> String {
    let label = escape(label);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {view} role=\"img\" aria-label=\"{label}\" \
         font-family=\"{FONT_FAMILY}\" text-anchor=\"middle\">\n{body}</svg>\n"
    )
}

/// `text` as it may stand in an element or an attribute.
pub fn escape(text: &str) -> String {
    without_bidi_controls(text)
        .replace(|character| !is_printable(character), " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
