//! A board in black and white and without numbers, for print.

use peglab_engine::game::{Hole, Jump, Listing, Position, Problem};
use peglab_engine::input::digest;

use super::board::{Figure, INK, WHITE};
use super::tracks::Curve;

const LINE: &str = "#b0b0b0";
const RIM: &str = "#606060";
const IDLE_PEG: &str = "#a8a8a8";

// Diameters, in the units of a figure.
const PEG: u32 = 64;
const HOLE: u32 = 34;
const INSIDE_OF_HOLE: u32 = 24;
const GOAL_SIDE: f64 = 84.0;

/// Listed lines take these in turn, so that one can be followed through a hole where others cross it.
const DASHES: [&str; 4] = ["none", "18 10", "5 9", "26 8 5 8"];

pub struct PlainBoard {
    pub figure: Figure,
    /// The empty board, which a page holds once and then refers to.
    pub definition: String,
    id: String,
}

impl PlainBoard {
    /// The board of `problem`, with a square round its goal.
    pub fn of(problem: &Problem) -> Self {
        let figure = Figure::of(problem.board());
        let holes: Position = problem.board().holes().collect();
        let mut empty = lines(problem, &figure);
        if let Some(goal) = problem.goal() {
            let centre = figure.centres[&goal];
            let (x, y) = (centre.x - GOAL_SIDE / 2.0, centre.y - GOAL_SIDE / 2.0);
            let place =
                format!(r#"x="{x:.0}" y="{y:.0}" width="{GOAL_SIDE}" height="{GOAL_SIDE}""#);
            empty += &format!(r#"<rect {place} fill="{WHITE}" stroke="{INK}" stroke-width="6"/>"#);
        }
        empty += &dots(&figure, holes, HOLE, RIM);
        empty += &dots(&figure, holes, INSIDE_OF_HOLE, WHITE);
        // Pages of several boards may stand in one document.
        let id = format!("board-{}", &digest([empty.as_bytes()])[..8]);
        Self {
            definition: format!("<defs><g id=\"{id}\">{empty}</g></defs>\n"),
            figure,
            id,
        }
    }

    /// The board with the pegs of `position`. With a `chain`, only the peg that makes it is black.
    pub fn draw(&self, position: Position, chain: &[Jump]) -> String {
        let mut svg = format!(r##"<use href="#{}"/>"##, self.id);
        let Some(first) = chain.first() else {
            return svg + &dots(&self.figure, position, PEG, INK);
        };
        svg += &dots(&self.figure, position, PEG, IDLE_PEG);
        svg += &dots(&self.figure, Position::only(first.from), PEG, INK);
        svg.extend(
            chain
                .iter()
                .filter_map(|&jump| self.figure.arrow(jump, false)),
        );
        svg
    }
}

/// A disc in each of the `holes`, as the round ends of strokes, which is the shortest way to write one.
fn dots(figure: &Figure, holes: Position, diameter: u32, colour: &str) -> String {
    let dot = |hole| format!("M{}h.1", figure.centres[&hole]);
    let way: String = holes.holes().map(dot).collect();
    let paint = format!(r#"stroke="{colour}" stroke-width="{diameter}" stroke-linecap="round""#);
    format!(r#"<path d="{way}" fill="none" {paint}/>"#)
}

/// The ways along which pegs jump.
fn lines(problem: &Problem, figure: &Figure) -> String {
    let board = problem.board();
    let Some((listing, tracks)) = board.listing().zip(figure.tracks.as_ref()) else {
        let mut way = String::new();
        for (&hole, centre) in &figure.centres {
            for later in board.neighbours(hole).holes().filter(|&other| other > hole) {
                way += &format!("M{centre}L{}", figure.centres[&later]);
            }
        }
        return format!(r#"<path d="{way}" fill="none" stroke="{LINE}" stroke-width="4"/>"#);
    };
    let track = |pair: &[usize]| tracks.between(Hole::at(pair[0] - 1), Hole::at(pair[1] - 1));
    let mut paths = String::new();
    for (index, list) in listing.lists().into_iter().enumerate() {
        let dashes = match listing {
            Listing::Lines(_) => DASHES[index % DASHES.len()],
            Listing::Edges(_) => DASHES[0],
        };
        let way: String = list.windows(2).filter_map(track).map(Curve::path).collect();
        paths += &format!(r#"<path d="{way}" stroke-dasharray="{dashes}"/>"#);
    }
    format!(r##"<g fill="none" stroke="#909090" stroke-width="4">{paths}</g>"##)
}
