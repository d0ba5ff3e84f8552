//! One board as SVG elements, in units of which [`STEP`] lie between neighbouring holes.

use std::collections::BTreeMap;

use peglab_engine::game::{Board, Hole, Jump, Listing, Position};

use super::frame::Frame;
use super::point::Point;
use super::tracks::{Curve, Tracks};

pub const STEP: f64 = 100.0;
/// How far the wood reaches from a hole. Over half a step, so that it has no gaps between holes.
const WOOD_REACH: f64 = 66.0;
const RIM_WIDTH: f64 = 4.0;
const BORDER: f64 = WOOD_REACH + RIM_WIDTH;
const PEG_RADIUS: f64 = 36.0;
const HOLE_RADIUS: f64 = 29.0;
const NUMBER_SIZE: f64 = 33.0;
/// From this number on, a hole has three digits, which are set smaller.
pub const LONG_NUMBER: usize = 100;
const LONG_NUMBER_SIZE: f64 = 28.0;
/// How far below the middle of a digit its baseline is, as a share of the font's size.
const BASELINE: f64 = 0.36;

/// Without a lattice, the nearest holes are so far apart, which leaves room for tracks between them.
const LOOSE_STEP: f64 = 140.0;
const TRACK_WIDTH: f64 = 7.0;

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
const TRACK: &str = "#a68a5b";
/// Lines take these in turn, so that one can be followed through a hole where others cross it.
const LINE_COLOURS: [&str; 8] = [
    TRACK, "#56b4e9", "#cc79a7", "#8fae4f", "#e08a5c", "#8f86c9", "#5fb3a3", "#999999",
];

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

/// A board laid out on paper, with its top left corner at the origin.
pub struct Figure {
    pub width: f64,
    pub height: f64,
    pub centres: BTreeMap<Hole, Point>,
    wood: String,
    /// Only a board without a lattice has them.
    pub tracks: Option<Tracks>,
}

impl Figure {
    pub fn of(board: &Board) -> Self {
        let is_loose = board.listing().is_some();
        let step = if is_loose { LOOSE_STEP } else { STEP };
        let on_paper = |hole| {
            let (right, down) = board.centre_on_paper(hole);
            let x = right * step;
            let y = down * step;
            (hole, Point { x, y })
        };
        let mut centres: BTreeMap<Hole, Point> = board.holes().map(on_paper).collect();
        let mut tracks = is_loose.then(|| Tracks::of(board, &centres));

        let on_tracks = tracks.iter().flat_map(Tracks::points);
        let (least, most) = Point::corners_around(centres.values().copied().chain(on_tracks));
        let shift = |point: &mut Point| {
            point.x += BORDER - least.x;
            point.y += BORDER - least.y;
        };
        centres.values_mut().for_each(shift);
        tracks.iter_mut().flat_map(Tracks::handles).for_each(shift);

        let width = most.x - least.x + 2.0 * BORDER;
        let height = most.y - least.y + 2.0 * BORDER;
        let wood = match board.listing().zip(tracks.as_ref()) {
            Some((listing, tracks)) => plate(width, height) + &painted(listing, tracks),
            None => wood(board, &centres),
        };
        Self {
            width,
            height,
            centres,
            wood,
            tracks,
        }
    }

    /// The board with the pegs and the arrows of `frame`.
    pub fn draw(&self, frame: &Frame<'_>) -> String {
        let mut svg = self.wood.clone();
        for (&hole, &centre) in &self.centres {
            svg += &numbered_circle(hole, centre, look_of(hole, frame.position, frame.chain));
        }
        for (jumps, is_alternative) in [(&frame.alternatives[..], true), (frame.chain, false)] {
            for &jump in jumps {
                // A game from another board may name holes that this one lacks.
                svg.extend(self.arrow(jump, is_alternative));
            }
        }
        svg
    }

    pub fn arrow(&self, jump: Jump, is_alternative: bool) -> Option<String> {
        if let Some(tracks) = &self.tracks {
            let approach = tracks.between(jump.from, jump.over)?;
            let landing = tracks.between(jump.over, jump.to)?;
            return Some(arrow(Some(approach), landing, is_alternative));
        }
        let from = *self.centres.get(&jump.from)?;
        let to = *self.centres.get(&jump.to)?;
        // Whichever way it goes, it arches upwards, as a peg in the hand does.
        let bow = ARROW_BOW.copysign(to.x - from.x);
        Some(arrow(None, Curve::bowed(from, to, bow), is_alternative))
    }
}

/// The wood of a board whose holes give it no outline.
fn plate(width: f64, height: f64) -> String {
    let inset = RIM_WIDTH / 2.0;
    let (width, height) = (width - RIM_WIDTH, height - RIM_WIDTH);
    let place = format!(r#"x="{inset}" y="{inset}" width="{width:.0}" height="{height:.0}""#);
    let paint = format!(r#"fill="{WOOD}" stroke="{RIM}" stroke-width="{RIM_WIDTH}""#);
    format!(r#"<rect {place} rx="{WOOD_REACH}" {paint}/>"#)
}

/// The edges of a board in one colour, or each of its lines in its own.
fn painted(listing: &Listing, tracks: &Tracks) -> String {
    let mut paths = String::new();
    for (list, line_colour) in listing.lists().into_iter().zip(LINE_COLOURS.iter().cycle()) {
        let colour = match listing {
            Listing::Lines(_) => line_colour,
            Listing::Edges(_) => TRACK,
        };
        let track = |pair: &[usize]| tracks.between(Hole::at(pair[0] - 1), Hole::at(pair[1] - 1));
        let way: String = list.windows(2).filter_map(track).map(Curve::path).collect();
        paths += &format!(r#"<path d="{way}" stroke="{colour}"/>"#);
    }
    format!(r#"<g class="tracks" fill="none" stroke-width="{TRACK_WIDTH}">{paths}</g>"#)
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
    let size = if hole.number() < LONG_NUMBER {
        NUMBER_SIZE
    } else {
        LONG_NUMBER_SIZE
    };
    let baseline = y + BASELINE * size;
    let font = format!(r#"font-size="{size}" fill="{number}""#);
    let text = format!(r#"<text x="{x:.0}" y="{baseline:.0}" {font}>{hole}</text>"#);
    format!(r#"<g class="{class}" data-hole="{hole}">{circle}{text}</g>"#)
}

/// An arrow along the `landing`. One that follows tracks has an `approach` to the peg that it takes.
fn arrow(approach: Option<Curve>, landing: Curve, is_alternative: bool) -> String {
    let between_pegs = |Curve { from, control, to }| Curve {
        from: from.towards(control, PEG_RADIUS, 0.0),
        control,
        to: to.towards(control, PEG_RADIUS, 0.0),
    };
    let lead = approach
        .map(between_pegs)
        .map(Curve::path)
        .unwrap_or_default();
    let Curve { from, control, to } = landing;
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
    let shaft =
        format!(r#"<path d="{lead}M{tail}Q{control} {neck}" {paint} stroke-linecap="round"/>"#);
    let head = format!(r#"<path d="M{tip}L{left}L{right}z" fill="{colour}"/>"#);
    format!(r#"<g class="{class}">{shaft}{head}</g>"#)
}
