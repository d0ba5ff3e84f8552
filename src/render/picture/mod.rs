//! Pictures of positions and games.
//!
//! A picture is a card of `Frame`s, each a board with its pegs and perhaps a chain. `board` draws a
//! frame in units of its own, and `card` scales the frames and sets them in rows.

#[cfg(feature = "png")]
mod animation;
mod board;
mod card;
mod frame;
mod outline;
mod plain;
mod point;
mod sheets;
#[cfg(test)]
mod tests;
mod tracks;

#[cfg(feature = "png")]
use super::charts::png;
#[cfg(feature = "png")]
use peglab_engine::error::{Error, Result};

use peglab_engine::exact::Blunder;
use peglab_engine::game::{Board, Game, Jump, Position, Problem};

use super::words::{chance, pegs_left, plural};
use frame::Frame;
pub use outline::Outline;
pub use sheets::Sheets;

/// A drawing of a position or of a game.
///
/// It has a label for screen readers, no `id` or style sheet, and a background of its own. So any
/// number of them can stand in a page, light or dark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    svg: String,
}

/// A [`Picture`] as an array of colours.
#[cfg(feature = "png")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Row after row from the top, a byte each of red, green and blue for every pixel.
    pub rgb: Vec<u8>,
}

impl Picture {
    /// The board with the pegs of `position`. Its size depends only on the board.
    ///
    /// ```
    /// let problem = peglab::Problem::parse("triangle", "1", "any")?;
    /// let picture = peglab::Picture::of_position(problem.board(), problem.start());
    /// assert!(picture.svg().contains("14 pegs"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn of_position(board: &Board, position: Position) -> Self {
        let label = format!("{}: {}", board.name(), describe(position));
        Self {
            svg: card::of_frame(
                board,
                &Frame::of_chain(position, &[], String::new()),
                &label,
            ),
        }
    }

    /// The board alone, for a page to size, style and click: with arrows for the `chain` that is
    /// about to be played, and dashed ones for the `saving` moves. Each hole is a group with its
    /// number as `data-hole`, and the class `peg`, `empty`, `mover`, `taken` or `landing`.
    ///
    /// ```
    /// let problem = peglab::Problem::parse("line3", "3", "any")?;
    /// let game = peglab::replay(&problem, "1->3")?;
    /// let picture = peglab::Picture::bare(problem.board(), game.start, &game.moves, &[]);
    /// assert!(picture.svg().contains(r#"<g class="taken" data-hole="2">"#));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[doc(hidden)]
    pub fn bare(board: &Board, position: Position, chain: &[Jump], saving: &[Jump]) -> Self {
        let label = format!("{}: {}", board.name(), describe(position));
        let frame = Frame {
            alternatives: saving.to_vec(),
            ..Frame::of_chain(position, chain, String::new())
        };
        Self {
            svg: card::bare(board, &frame, &label),
        }
    }

    /// Rows of boards: one for each chain of `game`, with its arrows, and one for the end.
    ///
    /// ```
    /// let problem = peglab::Problem::parse("line5", "3+5", "any")?;
    /// let game = peglab::replay(&problem, "1->3, 3->5")?;
    /// let picture = peglab::Picture::of_game(problem.board(), &game);
    /// assert!(picture.svg().contains("1 → 3 → 5"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn of_game(board: &Board, game: &Game) -> Self {
        let mut frames = Vec::new();
        let mut routes = Vec::new();
        let mut position = game.start;
        for (index, chain) in game.chains().enumerate() {
            let caption = format!("{}) {}", index + 1, route(chain, " → "));
            frames.push(Frame::of_chain(position, chain, caption));
            routes.push(route(chain, " to "));
            position = chain.iter().copied().fold(position, Position::after);
        }
        frames.push(Frame::of_chain(position, &[], ending(game)));

        let moves = plural(game.moves.len(), "move");
        let chains = plural(routes.len(), "chain");
        let title = format!("{}: {moves} in {chains}", board.name());
        let mut sentences = vec![title.clone()];
        sentences.push(format!("It starts with {}", describe(game.start)));
        sentences.extend(routes);
        sentences.push(format!("It ends with {}", describe(position)));
        Self {
            svg: card::of_frames(board, &frames, &title, &sentences.join(". ")),
        }
    }

    /// The text of an SVG file, which can also be put straight into HTML.
    ///
    /// ```
    /// # let problem = peglab::Problem::parse("triangle", "1", "any")?;
    /// let picture = peglab::Picture::of_position(problem.board(), problem.start());
    /// assert!(picture.svg().starts_with("<svg"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The bytes of a PNG file. This needs the `png` feature.
    ///
    /// ```
    /// # let problem = peglab::Problem::parse("triangle", "1", "any")?;
    /// let picture = peglab::Picture::of_position(problem.board(), problem.start());
    /// assert!(picture.png()?.starts_with(b"\x89PNG"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[cfg(feature = "png")]
    pub fn png(&self) -> Result<Vec<u8>> {
        png::render(&self.svg, false).map_err(undrawable)
    }

    /// A pixel for each unit of the SVG. This needs the `png` feature.
    ///
    /// ```
    /// # let problem = peglab::Problem::parse("english", "centre", "any")?;
    /// let pixels = peglab::Picture::of_position(problem.board(), problem.start()).pixels()?;
    /// assert_eq!((pixels.width, pixels.height), (400, 400));
    /// assert_eq!(pixels.rgb.len(), 400 * 400 * 3);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[cfg(feature = "png")]
    #[doc(hidden)]
    pub fn pixels(&self) -> Result<Pixels> {
        pixels_of(&self.svg)
    }

    /// Where a policy goes wrong: each position with its likeliest losing move, and the saving ones.
    pub(crate) fn of_blunders(problem: &Problem, spec: &str, blunders: &[Blunder]) -> Self {
        let mut frames = Vec::new();
        for blunder in blunders {
            let Some(played) = blunder.likeliest_loss() else {
                continue;
            };
            let number = problem.move_number(blunder.position.pegs());
            frames.push(Frame {
                position: blunder.position,
                chain: std::slice::from_ref(&played.jump),
                alternatives: blunder.saving_moves().collect(),
                caption: format!(
                    "Move {number}: {} of games are lost here, as by {}",
                    chance(blunder.lost),
                    route(&[played.jump], " → ")
                ),
            });
        }
        let title = format!("Dashed arrows keep the win; solid ones are played by {spec}");
        let label = format!("Where {spec} goes wrong, {problem}");
        Self {
            svg: card::of_frames(problem.board(), &frames, &title, &label),
        }
    }
}

fn ending(game: &Game) -> String {
    let left = pegs_left(game.end.pegs());
    if game.is_won {
        format!("Won: {left}")
    } else {
        left
    }
}

#[cfg(feature = "png")]
fn pixels_of(svg: &str) -> Result<Pixels> {
    let pixmap = png::rasterize(svg, 1.0).map_err(undrawable)?;
    let (rgba, _) = pixmap.data().as_chunks();
    let without_alpha = |&[red, green, blue, _]: &[u8; 4]| [red, green, blue];
    Ok(Pixels {
        width: pixmap.width(),
        height: pixmap.height(),
        rgb: rgba.iter().flat_map(without_alpha).collect(),
    })
}

/// The holes where the peg of a `chain` stands, from first to last. A jump that its ends do not
/// name also has its middle.
fn route(chain: &[Jump], separator: &str) -> String {
    let mut holes = vec![chain[0].from.to_string()];
    holes.extend(
        chain
            .iter()
            .flat_map(|jump| jump.onward())
            .map(|hole| hole.to_string()),
    );
    holes.join(separator)
}

/// A position in words, for those who cannot see it.
fn describe(position: Position) -> String {
    match position.pegs() {
        0 => "no pegs".to_string(),
        1 => format!("1 peg, in hole {}", position.joined(", ")),
        pegs => format!("{pegs} pegs, in holes {}", position.joined(", ")),
    }
}

#[cfg(feature = "png")]
fn undrawable(cause: png::Failure) -> Error {
    Error::failed(format!("cannot draw the picture: {cause}"))
}
