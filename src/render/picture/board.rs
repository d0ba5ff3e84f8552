//! One board as SVG elements, in units of which [`STEP`] lie between neighbouring holes.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use peglab_engine::game::{Board, Hole, Jump, Position};

use super::frame::Frame;

pub const STEP: f64 = 100.0;
/// How far the wood reaches from a hole. Over half a step, so that it has no gaps between holes.
const WOOD_REACH: f64 = 66.0;
const RIM_WIDTH: f64 = 4.0;
const BORDER: f64 = WOOD_REACH + RIM_WIDTH;
const PEG_RADIUS: f64 = 36.0;
const HOLE_RADIUS: f64 = 29.0;
const NUMBER_SIZE: f64 = 33.0;
/// How far below the middle of a digit its baseline is, as a share of the font's size.
const BASELINE: f64 = 0.36;

/// An arrow curves round the peg that it takes, and so hides no number. This is how far its control
/// point lies to the side.
const ARROW_BOW: f64 = 84.0;
const ARROW_WIDTH: f64 = 8.0;
const HEAD_LENGTH: f64 = 30.0;
const HEAD_HALF_WIDTH: f64 = 14.0;

pub const INK: &str = "#222222";
pub const WHITE: &str = "#ffffff";
const GREEN: &str = "#009e73";
const WOOD: &str = "#f1e4cb";
const RIM: &str = "#c9b28a";
const GROOVE: &str = "#dfcda9";

/// How a hole is drawn. The colours are Okabe and Ito's, and any two looks also differ in lightness
/// or outline.
#[derive(Clone, Copy)]
struct Look {
    /// For a page's style sheet.
    class: &'static str,
    radius: f64,
    fill: &'static str,
    outline: &'static str,
    is_dashed: bool,
    number: &'static str,
}

const EMPTY: Look = Look {
    class: "empty",
    radius: HOLE_RADIUS,
    fill: "#fffcf5",
    outline: RIM,
    is_dashed: false,
    number: "#75654a",
};
const LANDING: Look = Look {
    class: "landing",
    outline: INK,
    number: INK,
    ..EMPTY
};
const PEG: Look = Look {
    class: "peg",
    radius: PEG_RADIUS,
    fill: "#0072b2",
    outline: "#00507d",
    is_dashed: false,
    number: WHITE,
};
const MOVER: Look = Look {
    class: "mover",
    fill: INK,
    outline: INK,
    ..PEG
};
const TAKEN: Look = Look {
    class: "taken",
    radius: PEG_RADIUS,
    fill: "#e69f00",
    outline: INK,
    is_dashed: true,
    number: INK,
};

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

impl Point {
    fn distance_to(self, other: Self) -> f64 {
        libm::hypot(other.x - self.x, other.y - self.y)
    }

    /// The point so far `ahead` on the way to `target`, and so far to the `left` of that way.
    fn towards(self, target: Self, ahead: f64, left: f64) -> Self {
        let distance = self.distance_to(target);
        let right = (target.x - self.x) / distance;
        let down = (target.y - self.y) / distance;
        Self {
            x: self.x + ahead * right + left * down,
            y: self.y + ahead * down - left * right,
        }
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} {:.0}", self.x, self.y)
    }
}

/// A board laid out on paper, with its top left corner at the origin.
pub struct Figure {
    pub width: f64,
    pub height: f64,
    centres: BTreeMap<Hole, Point>,
    wood: String,
}

impl Figure {
    pub fn of(board: &Board) -> Self {
        let rights = board.holes().map(|hole| board.centre_on_paper(hole).0);
        let leftmost = rights.fold(f64::INFINITY, f64::min);
        let mut centres = BTreeMap::new();
        for hole in board.holes() {
            let (right, down) = board.centre_on_paper(hole);
            let x = BORDER + (right - leftmost) * STEP;
            let y = BORDER + down * STEP;
            centres.insert(hole, Point { x, y });
        }
        Self {
            width: centres.values().map(|at| at.x).fold(0.0, f64::max) + BORDER,
            height: centres.values().map(|at| at.y).fold(0.0, f64::max) + BORDER,
            wood: wood(board, &centres),
            centres,
        }
    }

    /// The board with the pegs and the arrows of `frame`.
    pub fn draw(&self, frame: &Frame<'_>) -> String {
        let mut svg = self.wood.clone();
        for (&hole, &centre) in &self.centres {
            svg += &numbered_circle(hole, centre, look_of(hole, frame.position, frame.chain));
        }
        for (jumps, is_alternative) in [(&frame.alternatives[..], true), (frame.chain, false)] {
            for jump in jumps {
                // A game from another board may name holes that this one lacks.
                if let Some(&from) = self.centres.get(&jump.from)
                    && let Some(&to) = self.centres.get(&jump.to)
                {
                    svg += &arrow(from, to, is_alternative);
                }
            }
        }
        svg
    }
}

/// The lines between neighbours, drawn thick for the rim, a little less so for the wood, and thin
/// for the grooves along which pegs jump. That gives any shape of board its outline.
fn wood(board: &Board, centres: &BTreeMap<Hole, Point>) -> String {
    let mut lines = String::new();
    for (&hole, centre) in centres {
        let neighbours = board.neighbours(hole);
        if neighbours.is_empty() {
            lines += &format!("M{centre}h1");
        }
        for later in neighbours.holes().filter(|&other| other > hole) {
            lines += &format!("M{centre}L{}", centres[&later]);
        }
    }
    let stroke = |class: &str, colour: &str, width: f64| {
        format!(r#"<path class="{class}" d="{lines}" stroke="{colour}" stroke-width="{width}"/>"#)
    };
    let rim = stroke("rim", RIM, 2.0 * BORDER);
    let wood = stroke("wood", WOOD, 2.0 * WOOD_REACH);
    let grooves = stroke("grooves", GROOVE, RIM_WIDTH);
    format!(r#"<g fill="none" stroke-linecap="round">{rim}{wood}{grooves}</g>"#)
}

fn look_of(hole: Hole, position: Position, chain: &[Jump]) -> Look {
    if chain.first().is_some_and(|jump| jump.from == hole) {
        MOVER
    } else if chain.iter().any(|jump| jump.over == hole) {
        TAKEN
    } else if chain.iter().any(|jump| jump.to == hole) {
        LANDING
    } else if position.has_peg(hole) {
        PEG
    } else {
        EMPTY
    }
}

fn numbered_circle(hole: Hole, Point { x, y }: Point, look: Look) -> String {
    let Look {
        class,
        radius,
        fill,
        outline,
        is_dashed,
        number,
    } = look;
    let dashes = if is_dashed {
        r#" stroke-dasharray="9 7""#
    } else {
        ""
    };
    let paint = format!(r#"fill="{fill}" stroke="{outline}" stroke-width="{RIM_WIDTH}"{dashes}"#);
    let circle = format!(r#"<circle cx="{x:.0}" cy="{y:.0}" r="{radius}" {paint}/>"#);
    let baseline = y + BASELINE * NUMBER_SIZE;
    let font = format!(r#"font-size="{NUMBER_SIZE}" fill="{number}""#);
    let text = format!(r#"<text x="{x:.0}" y="{baseline:.0}" {font}>{hole}</text>"#);
    format!(r#"<g class="{class}" data-hole="{hole}">{circle}{text}</g>"#)
}

fn arrow(from: Point, to: Point, is_alternative: bool) -> String {
    // Whichever way it goes, it arches upwards, as a peg in the hand does.
    let bow = if to.x >= from.x {
        ARROW_BOW
    } else {
        -ARROW_BOW
    };
    let control = from.towards(to, from.distance_to(to) / 2.0, bow);
    let tail = from.towards(control, PEG_RADIUS, 0.0);
    let tip = to.towards(control, HOLE_RADIUS, 0.0);
    let neck = tip.towards(control, HEAD_LENGTH / 2.0, 0.0);
    let left = tip.towards(control, HEAD_LENGTH, HEAD_HALF_WIDTH);
    let right = tip.towards(control, HEAD_LENGTH, -HEAD_HALF_WIDTH);
    let (class, colour, dashes) = if is_alternative {
        ("arrow saving", GREEN, r#" stroke-dasharray="12 14""#)
    } else {
        ("arrow", INK, "")
    };
    let paint = format!(r#"fill="none" stroke="{colour}" stroke-width="{ARROW_WIDTH}"{dashes}"#);
    let shaft = format!(r#"<path d="M{tail}Q{control} {neck}" {paint} stroke-linecap="round"/>"#);
    let head = format!(r#"<path d="M{tip}L{left}L{right}z" fill="{colour}"/>"#);
    format!(r#"<g class="{class}">{shaft}{head}</g>"#)
}
