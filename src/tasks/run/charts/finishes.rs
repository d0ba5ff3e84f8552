//! `finishes`: a picture of the board, with each hole shaded by the wins that end in it.

use peglab_engine::error::Result;
use peglab_engine::game::Hole;

use super::census::{MOST_COUNT, PanelSize, panel_per_problem};
use crate::render::Outline;
use crate::render::charts::axis::{Axis, Extent};
use crate::render::charts::figure::{Figure, GREY, Mark, ORANGE, PALE, Panel, SILVER, Shade};
use crate::render::charts::reading::MOST_PEGS;
use crate::render::charts::{Context, Data, Design, Naming};
use crate::render::words::{chance, grouped};
use crate::table::TableRow;
use crate::tasks::outputs::{ChartKind, any_plan};
use crate::tasks::run::tables::census::FINISHES;

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "finishes",
        table: FINISHES.schema.file,
        naming: Naming::Nothing,
        figure: design,
    },
    suits: any_plan,
};

// In steps from one hole to the next.
const HOLE_RADIUS: f64 = 0.42;
const RING_RADIUS: f64 = 0.5;
const BORDER: f64 = 0.55;
/// Where a hole shows its wins, they stand below its centre and its number above.
const WINS_DROP: f64 = 0.12;
const NUMBER_RISE: f64 = 0.14;

/// The fewest pixels from one hole to the next that leave room for their numbers.
const LEAST_STEP: f64 = 20.0;
/// The same for a number and the wins below it. A large board's panel grows to give that, up to a point.
const ROOMY_STEP: f64 = 54.0;
const MOST_HEIGHT: f64 = 900.0;

/// A small panel numbers the holes of boards up to this size.
const MOST_NUMBERED_HOLES: usize = 21;

/// So many wins do not fit in a hole, which shows their share.
const TOO_MANY_TO_WRITE: f64 = 1e6;

/// One row of the table.
struct Finish {
    hole_number: f64,
    wins: f64,
}

/// The wins of one problem.
struct Finishes(Vec<Finish>);

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Where the wins end");
    figure.add_note("The darker a hole, the more wins end in it; none ends in a grey one.");
    figure.add_note("A ring marks the start.");
    let mut figure = panel_per_problem(data, figure, |rows, size| panel(rows, size, data.context))?;
    for strip in &mut figure.strips {
        if let ([only], 1) = (&strip.panels[..], strip.columns) {
            let roomy = f64::from(only.least_height) * ROOMY_STEP / LEAST_STEP;
            strip.height = strip.height.max(roomy.min(MOST_HEIGHT) as i32);
        }
    }
    Ok(figure)
}

/// There is none if the board is unknown.
fn panel(rows: &[TableRow<'_>], size: PanelSize, context: &Context) -> Result<Option<Panel>> {
    let problem = rows[0].problem()?;
    let Some(board) = context.board(&problem.board) else {
        return Ok(None);
    };
    let finishes = Finishes::read(rows)?;
    let start_holes = board.hole_set(&problem.start).ok();
    let has_numbers = size == PanelSize::Large || board.size() <= MOST_NUMBERED_HOLES;

    let outline = Outline::of(&board);
    let tracks = outline.tracks.iter().cloned();
    let mut marks: Vec<Mark> = tracks.map(|track| Mark::Line(track, SILVER)).collect();
    for &(hole, (x, y)) in &outline.centres {
        let wins = finishes.wins_in(hole);
        let shade = finishes.shade(wins);
        if start_holes.is_some_and(|holes| holes.has_peg(hole)) {
            marks.push(Mark::Disc((x, y), RING_RADIUS, ORANGE));
        }
        marks.push(Mark::Disc((x, y), HOLE_RADIUS, shade.fill));
        if size == PanelSize::Large && wins > 0.0 {
            marks.push(Mark::Text(
                (x, y - WINS_DROP),
                finishes.write(wins),
                shade.ink,
            ));
            marks.push(Mark::Text(
                (x, y + NUMBER_RISE),
                hole.to_string(),
                shade.ink,
            ));
        } else if has_numbers {
            marks.push(Mark::Text((x, y), hole.to_string(), shade.ink));
        }
    }
    Ok(Some(picture(&outline, marks)))
}

impl Finishes {
    fn read(rows: &[TableRow<'_>]) -> Result<Self> {
        let mut finishes = Vec::new();
        for row in rows {
            finishes.push(Finish {
                hole_number: row.amount("hole", MOST_PEGS)?,
                wins: row.amount("wins", MOST_COUNT)?,
            });
        }
        Ok(Self(finishes))
    }

    fn wins_in(&self, hole: Hole) -> f64 {
        let number = hole.number() as f64;
        let finish = self.0.iter().find(|finish| finish.hole_number == number);
        finish.map_or(0.0, |finish| finish.wins)
    }

    fn shade(&self, wins: f64) -> Shade {
        if wins == 0.0 {
            return Shade {
                fill: PALE,
                ink: GREY,
            };
        }
        let most = self.0.iter().map(|finish| finish.wins).fold(1.0, f64::max);
        // Even one win in millions is plainly blue.
        Shade::at(0.25 + 0.75 * wins / most)
    }

    fn write(&self, wins: f64) -> String {
        if wins < TOO_MANY_TO_WRITE {
            return grouped(wins);
        }
        let total: f64 = self.0.iter().map(|finish| finish.wins).sum();
        chance(wins / total)
    }
}

/// A square panel around the board.
fn picture(outline: &Outline, marks: Vec<Mark>) -> Panel {
    let (xs, ys): (Vec<f64>, Vec<f64>) = outline.points().unzip();
    let across = Extent::of(xs);
    let up = Extent::of(ys);
    let half_side = across.length().max(up.length()) / 2.0 + BORDER;
    let axis = |holes: Extent| {
        let ends = Extent::of([holes.middle()]).widened(half_side);
        Axis::with_ticks("", ends, Vec::new())
    };
    Panel {
        is_picture: true,
        least_height: (2.0 * half_side * LEAST_STEP) as i32,
        ..Panel::new(axis(across), axis(up), marks)
    }
}
