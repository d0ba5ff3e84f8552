//! Empty holes that may only pad a shape out to a rectangle.
//!
//! ```text
//! . o o o .        o . . .        . . . o . . .
//! o o . o o        . o . .        . . . . o . .
//! o o o o o        o o o .        . o . o . o .
//! . o o o .        o o o o        o . o . o . o
//! ```

use super::sheet::Sheet;

/// So many pegs or fewer are a position on the rectangle, wherever they stand.
const FEW_PEGS: usize = 8;

/// Whether each place of a rectangle is in a shape, row by row.
type Grid = Vec<Vec<bool>>;

/// `sheet` without the marks that pad it, if its pegs fill most of a smaller shape and nothing else.
pub fn removed(sheet: &Sheet, peg: char) -> Option<Sheet> {
    let rows: Vec<_> = sheet.lines.iter().filter(|line| !line.is_empty()).collect();
    let columns = |row: usize| rows[row].iter().map(|symbol| symbol.column);
    if rows.is_empty() || !(0..rows.len()).all(|row| columns(row).eq(columns(0))) {
        return None;
    }
    let pegs = grid(rows.len(), rows[0].len(), |row, column| {
        rows[row][column].mark == peg
    });
    let shapes = triangles(rows.len(), rows[0].len()).into_iter();
    let mut shapes = shapes.chain(without_corners(&pegs));
    let shape = shapes.find(|shape| is_filled_by(shape, &pegs))?;
    let mut is_kept = shape.iter().flatten();
    let mut rest = sheet.clone();
    for line in &mut rest.lines {
        line.retain(|_| is_kept.next() == Some(&true));
    }
    Some(rest)
}

fn grid(height: usize, width: usize, has: impl Fn(usize, usize) -> bool) -> Grid {
    let row_of = |row| (0..width).map(|column| has(row, column)).collect();
    (0..height).map(row_of).collect()
}

fn size(grid: &Grid) -> usize {
    grid.iter().flatten().filter(|&&has| has).count()
}

fn is_filled_by(shape: &Grid, pegs: &Grid) -> bool {
    let mut places = shape.iter().flatten().zip(pegs.iter().flatten());
    let has_all = places.all(|(&is_inside, &is_peg)| is_inside || !is_peg);
    has_all && size(pegs) > FEW_PEGS && 2 * size(pegs) > size(shape)
}

/// The triangles that fill half of the rectangle: in a corner, or centred with a mark between holes.
fn triangles(height: usize, width: usize) -> Vec<Grid> {
    let last = height - 1;
    let mut triangles = Vec::new();
    if width == height {
        triangles.push(grid(height, width, |row, column| column <= row));
        triangles.push(grid(height, width, |row, column| column + row >= last));
    } else if width == 2 * height - 1 {
        triangles.push(grid(height, width, |row, column| {
            column.abs_diff(last) <= row && (column + row) % 2 == last % 2
        }));
    }
    let upside_down = |triangle: &Grid| triangle.iter().rev().cloned().collect();
    let turned: Vec<Grid> = triangles.iter().map(upside_down).collect();
    [triangles, turned].concat()
}

/// The rectangle without as much of its four corners as all have empty, if it still reaches each side.
fn without_corners(pegs: &Grid) -> Option<Grid> {
    let (height, width) = (pegs.len(), pegs[0].len());
    // For each distance from the top or the bottom, the places that are cut off at both ends.
    let margin = |row: &Vec<bool>| {
        let left = row.iter().take_while(|&&is_peg| !is_peg).count();
        let right = row.iter().rev().take_while(|&&is_peg| !is_peg).count();
        left.min(right)
    };
    let mut cuts = Vec::new();
    let mut cut = width;
    for depth in 0..height.div_ceil(2) {
        cut = cut
            .min(margin(&pegs[depth]))
            .min(margin(&pegs[height - 1 - depth]));
        cuts.push(cut);
    }
    let reaches_sides = 2 * cuts[0] < width && cut == 0;
    (cuts[0] > 0 && reaches_sides).then(|| {
        grid(height, width, |row, column| {
            column.min(width - 1 - column) >= cuts[row.min(height - 1 - row)]
        })
    })
}
