//! The ceilings of a problem: finding them as far as `exact` allows, and `ceilings.csv`.

use std::collections::HashMap;

use peglab_engine::bounds;
use peglab_engine::error::{ErrorKind, Result, Setting};
use peglab_engine::exact::{self, AUTO_POSITIONS, Handicap};
use peglab_engine::game::{Problem, ProblemKey};
use peglab_engine::limits::Limits;
use peglab_engine::stats::are_equal;
use serde::{Deserialize, Serialize};

use crate::render::words::{percentage, plural};
use crate::settings::Exactness;
use crate::settings::handicaps::{OPENING_COLUMN, SLIP_COLUMN};
use crate::table::{Cells, Column, Schema, Subject, Table, Tables, Variant, rounded};

/// One ceiling serves every row, so `auto` goes further for it than for a row's odds, on a board of
/// up to so many holes. On larger ones it would nearly always give up all the same, only later.
const SMALL_BOARD: usize = 33;
/// Enough for every start of the English board.
const POSITIONS_ON_SMALL_BOARD: u64 = 10 * AUTO_POSITIONS;

pub const SCHEMA: Schema = Schema {
    file: "ceilings.csv",
    subject: Subject::Problem,
    columns: &[
        Column::whole("opening"),
        Column::real("slip"),
        Column::real("win_rate"),
    ],
};

/// The best chance that any policy has on one problem.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ceiling {
    pub handicap: Handicap,
    pub win_rate: f64,
}

/// After how many positions the ceilings of `problem` are given up, if they are wanted.
pub fn most_positions(problem: &Problem, exact: Exactness) -> Option<u64> {
    match exact {
        Exactness::Auto if problem.board().size() <= SMALL_BOARD => Some(POSITIONS_ON_SMALL_BOARD),
        Exactness::Auto => Some(AUTO_POSITIONS),
        Exactness::Always => Some(u64::MAX),
        Exactness::Never => None,
    }
}

/// One for each of `handicaps`; or none, if they are not wanted or `auto` gives up on them.
pub fn find(
    problem: &Problem,
    handicaps: &[Handicap],
    exact: Exactness,
    limits: &Limits,
) -> Result<Vec<Ceiling>> {
    let Some(positions) = most_positions(problem, exact) else {
        return Ok(Vec::new());
    };
    let limits = limits.clone().with_fewer_positions(positions);
    match exact::ceilings(problem, handicaps, &limits) {
        Ok(win_rates) => Ok(paired(handicaps, win_rates)),
        Err(error) if error.kind() == ErrorKind::TooManyPositions => {
            tell_of_too_many_positions(problem, &limits);
            Ok(Vec::new())
        }
        Err(error) if error.kind() == ErrorKind::OutOfMemory && exact == Exactness::Auto => {
            let notice = format!("no ceiling for {problem}: it needs more memory");
            limits.progress.notice(notice);
            Ok(Vec::new())
        }
        Err(error) => Err(error.skipped_with(Setting::word("exact", "never"))),
    }
}

fn paired(handicaps: &[Handicap], win_rates: Vec<f64>) -> Vec<Ceiling> {
    let pairs = handicaps.iter().zip(win_rates);
    pairs
        .map(|(&handicap, win_rate)| Ceiling { handicap, win_rate })
        .collect()
}

fn tell_of_too_many_positions(problem: &Problem, limits: &Limits) {
    let notice = format!("no ceiling for {problem}: too many positions for `exact = \"auto\"`");
    let setting = Setting::word("exact", "always");
    limits.progress.notice_with(notice, "go on", setting);
}

pub fn add_rows(table: &mut Table, problem: &Problem, ceilings: &[Ceiling]) {
    let row = |ceiling: &Ceiling| {
        let Handicap { opening, slip } = ceiling.handicap;
        let cells = Cells::new().whole(opening);
        cells.real(slip).real(ceiling.win_rate)
    };
    table.add(&problem.key(), ceilings.iter().map(row));
}

/// Takes the table out of `tables` if no ceiling was found.
pub fn drop_if_empty(tables: &mut Tables) {
    tables.retain(|&file, table| file != SCHEMA.file || table.rows().next().is_some());
}

/// What part of a `ceiling` a `win_rate` is. There is no part of nothing.
pub fn share(win_rate: Option<f64>, ceiling: Option<f64>) -> Option<f64> {
    Some(win_rate? / ceiling.filter(|&ceiling| ceiling > 0.0)?)
}

/// A share, as tables and charts write it: `77.4 %`.
pub fn write_share(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.1 => format!("{} %", rounded(percent, 0)),
        _ => format!("{} %", percentage(share, 1)),
    }
}

/// `5 % slips after 4 random moves`.
pub fn in_words(handicap: Handicap) -> String {
    let percent = rounded(100.0 * handicap.slip, 11);
    let opening = plural(handicap.opening, "random move");
    match (handicap.slip > 0.0, handicap.opening > 0) {
        (true, true) => format!("{percent} % slips after {opening}"),
        (true, false) => format!("{percent} % slips"),
        (false, true) => format!("an opening of {opening}"),
        (false, false) => "no slips".to_string(),
    }
}

/// The table as a chart reads it. Results without it have no ceilings.
#[derive(Default)]
pub struct Stored(HashMap<ProblemKey, Vec<Ceiling>>);

impl Stored {
    pub fn read(tables: &Tables) -> Result<Self> {
        let mut stored = Self::default();
        for row in tables.get(SCHEMA.file).into_iter().flat_map(Table::rows) {
            let handicap = Handicap {
                opening: row.amount("opening", bounds::HOLES as f64)? as usize,
                slip: row.amount("slip", 1.0)?,
            };
            let win_rate = row.amount("win_rate", 1.0)?;
            let of_problem = stored.0.entry(row.problem()?).or_default();
            of_problem.push(Ceiling { handicap, win_rate });
        }
        Ok(stored)
    }

    pub fn of_problem(&self, problem: &ProblemKey) -> &[Ceiling] {
        self.0.get(problem).map_or(&[], Vec::as_slice)
    }

    /// That of one row. Where a problem has several slips or openings, its columns say which.
    pub fn of_row(&self, problem: &ProblemKey, variant: &Variant) -> Option<Ceiling> {
        let all = self.of_problem(problem);
        let first = all.first()?.handicap;
        let value = |column: &str| {
            let parameter = variant.parameters.iter().find(|(own, _)| own == column);
            parameter.map(|&(_, value)| value)
        };
        let mut wanted = first;
        if all.iter().any(|one| one.handicap.slip != first.slip) {
            wanted.slip = value(SLIP_COLUMN)?;
        }
        if all.iter().any(|one| one.handicap.opening != first.opening) {
            wanted.opening = value(OPENING_COLUMN)? as usize;
        }
        all.iter().copied().find(|one| {
            one.handicap.opening == wanted.opening && are_equal(one.handicap.slip, wanted.slip)
        })
    }
}
