//! A game as a GIF file, with a frame for each jump.

use peglab_engine::error::Result;
use peglab_engine::game::{Board, Game};

use super::frame::Frame;
use super::{Picture, card, ending, pixels_of, route, undrawable};

// In hundredths of a second.
const JUMP_DELAY: u16 = 80;
const LAST_DELAY: u16 = 300;
/// Of every so many pixels, one is looked at to choose a frame's colours.
const SAMPLING: i32 = 10;

impl Picture {
    /// The bytes of a GIF file that plays `game` over and over.
    ///
    /// ```
    /// # use peglab::{Picture, Problem, replay};
    /// let problem = Problem::parse("line3", "3", "any")?;
    /// let gif = Picture::animation(problem.board(), &replay(&problem, "1->3")?)?;
    /// assert!(gif.starts_with(b"GIF89a"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board is too large to draw.
    pub fn animation(board: &Board, game: &Game) -> Result<Vec<u8>> {
        let mut frames = Vec::new();
        let mut position = game.start;
        for (index, jump) in game.moves.iter().enumerate() {
            let caption = format!("Move {}: {}", index + 1, route(&[*jump], " → "));
            let frame = Frame::of_chain(position, std::slice::from_ref(jump), caption);
            frames.push(gif_frame(board, &frame, JUMP_DELAY)?);
            position = position.after(*jump);
        }
        frames.push(gif_frame(
            board,
            &Frame::of_chain(position, &[], ending(game)),
            LAST_DELAY,
        )?);
        encode(&frames).map_err(|cause| undrawable(cause.into()))
    }
}

fn gif_frame(board: &Board, frame: &Frame<'_>, delay: u16) -> Result<gif::Frame<'static>> {
    let pixels = pixels_of(&card::of_frame(board, frame, &frame.caption))?;
    let side = |side: u32| u16::try_from(side).map_err(|cause| undrawable(cause.into()));
    let mut frame = gif::Frame::from_rgb_speed(
        side(pixels.width)?,
        side(pixels.height)?,
        &pixels.rgb,
        SAMPLING,
    );
    frame.delay = delay;
    Ok(frame)
}

fn encode(frames: &[gif::Frame<'_>]) -> Result<Vec<u8>, gif::EncodingError> {
    let mut encoder = gif::Encoder::new(Vec::new(), frames[0].width, frames[0].height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for frame in frames {
        encoder.write_frame(frame)?;
    }
    encoder.into_inner()
}
