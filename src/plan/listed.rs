//! The keys of a board without a lattice: `lines` or `edges`, and `places`.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Board, Listing};
use peglab_engine::input;

use crate::settings::{Entry, TomlTable};

/// The board that `entry`, its `lines` or its `edges`, describes.
pub fn read_listed(table: &TomlTable, entry: &Entry, name: &str) -> Result<Board> {
    let listing = read_listing(entry)?;
    let Some(given_places) = table.get("places") else {
        return Board::from_listing(name, listing, None).map_err(|error| entry.key.blame(error));
    };
    let places = read_places(given_places)?;
    Board::from_listing(name, listing.clone(), Some(&places)).map_err(|error| {
        let is_sound_without = Board::from_listing(name, listing, None).is_ok();
        let culprit = if is_sound_without {
            given_places
        } else {
            entry
        };
        culprit.key.blame(error)
    })
}

/// Those keys of `board`; none if it has a lattice.
pub fn keys_of(board: &Board) -> toml::Table {
    let mut table = toml::Table::new();
    if let Some(listing) = board.listing() {
        let numbers = |list: &[usize]| Vec::from_iter(list.iter().map(|&hole| hole as i64));
        let lists = Vec::from_iter(listing.lists().into_iter().map(numbers));
        table.insert(listing.key().into(), lists.into());
    }
    if let Some(places) = board.places() {
        let pairs = Vec::from_iter(places.iter().map(|place| place.to_vec()));
        table.insert("places".into(), pairs.into());
    }
    table
}

fn read_listing(entry: &Entry) -> Result<Listing> {
    let are_edges = input::fold(entry.key.text()) == "edges";
    let example = if are_edges {
        "edges = [[1, 2], [2, 3]]"
    } else {
        "lines = [[1, 2, 3, 4], [2, 5, 6]]"
    };
    let rows = rows_of(entry, example)?;
    let listing = if are_edges {
        Listing::Edges(rows.iter().map(read_edge).collect::<Result<_>>()?)
    } else {
        Listing::Lines(rows.iter().map(read_holes).collect::<Result<_>>()?)
    };
    for (index, (row, list)) in rows.iter().zip(listing.lists()).enumerate() {
        let checked = listing.check_list(index + 1, list);
        checked.map_err(|error| row.blame(error))?;
    }
    Ok(listing)
}

/// The items of a list of lists, such as the `example`.
fn rows_of(entry: &Entry, example: &str) -> Result<Vec<Entry>> {
    let rows = entry.list().unwrap_or_default();
    let stray = rows.iter().find(|row| !row.is_list());
    if stray.is_none() && !rows.is_empty() {
        return Ok(rows);
    }
    let key = input::quote(entry.key.text());
    let error = Error::input(format!("{key} takes a list of lists, and at least one"));
    let error = error.help(format!("write it as in: {example}"));
    Err(stray.unwrap_or(entry).blame(error))
}

fn read_holes(row: &Entry) -> Result<Vec<usize>> {
    let fix = format!(
        "give each hole as its number, counted from 1; a board has up to {} holes",
        bounds::HOLES
    );
    let mut holes = Vec::new();
    for item in row.list().unwrap_or_default() {
        let number = item.one().map_err(|_| {
            let message = "a list or a table stands in place of a hole";
            item.blame(Error::input(message).help(&fix))
        })?;
        let hole = number.parse(|text| input::count("hole", text, 1..=bounds::HOLES as u64));
        holes.push(hole.map_err(|error| error.help(&fix))? as usize);
    }
    Ok(holes)
}

fn read_edge(row: &Entry) -> Result<[usize; 2]> {
    read_holes(row)?.try_into().map_err(|holes: Vec<usize>| {
        let message = format!("an edge joins two holes, and this has {}", holes.len());
        let fix = "give each edge as a pair; holes in a row belong under `lines`";
        row.blame(Error::input(message).help(fix))
    })
}

fn read_places(entry: &Entry) -> Result<Vec<[f64; 2]>> {
    let length = |item: &Entry| {
        let allowed = -bounds::PLACE..=bounds::PLACE;
        let given = item.one()?;
        given.parse(|text| input::real("the coordinate", text, allowed))
    };
    let mut places = Vec::new();
    for row in rows_of(entry, "places = [[0, 0], [1, 0], [0.5, 1]]")? {
        let [right, down] = &row.list().unwrap_or_default()[..] else {
            let fix = "give how far right and how far down the hole is drawn, as in [1.5, 0]";
            return Err(row.blame(Error::input("a place is two numbers").help(fix)));
        };
        places.push([length(right)?, length(down)?]);
    }
    Ok(places)
}
