//! `play`: a game in the terminal, a line at a time.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::time::Duration;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::game::{Jump, Notation, Puzzle, read_moves};
use peglab_engine::input::{self, Given};
use peglab_engine::limits::Limits;
use peglab_engine::search::Aim;
use peglab_engine::spec::Compiled;

use super::console::{complain, print};
use super::game::{ending, is_over, listed};
use super::{args, hint};
use crate::render::{Document, reason};

/// How long the solver may keep a player waiting who has not asked for it.
const PATIENCE: Duration = Duration::from_secs(5);
/// And one who has.
const PATIENCE_WHEN_ASKED: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Command {
    Undo,
    Hint,
    Solve,
    Watch,
    Restart,
    Help,
    Quit,
}

const COMMANDS: [(&str, Command, &str); 7] = [
    ("undo", Command::Undo, "take the last move back"),
    ("hint", Command::Hint, "judge each legal move"),
    ("solve", Command::Solve, "show a win from here"),
    (
        "watch",
        Command::Watch,
        "say after each move whether a win is still possible, or stop saying so",
    ),
    ("restart", Command::Restart, "go back to the start"),
    ("help", Command::Help, "show this list"),
    ("quit", Command::Quit, "end the game"),
];

/// A game in progress. It answers each line with a text, and prints nothing itself.
struct Dialogue {
    puzzle: Puzzle,
    moves: Vec<Jump>,
    /// The one that was given.
    notation: Option<Notation>,
    /// That of the last move. A single move in coordinates may fit several.
    last_notation: Option<Notation>,
    policy: Option<Compiled>,
    is_watching: bool,
    limits: Limits,
}

pub fn play(args: &args::Play) -> Result<()> {
    let limits = args.situation.machine.start()?;
    if args.situation.moves == ["-"] || args.situation.problem.reads_standard_input() {
        let message =
            "`play` reads its moves from standard input, and so can read nothing else there";
        return Err(Error::input(message).help("leave the `-` out"));
    }
    let (puzzle, game) = args.situation.one_game(&limits)?;
    let mut dialogue = Dialogue::new(puzzle, limits);
    dialogue.moves = game.moves;
    dialogue.notation = args.situation.notation()?;
    dialogue.is_watching = args.watch;
    if let Some(text) = &args.policy {
        dialogue.policy = Some(hint::weighing_policy(
            &args.situation,
            text,
            &dialogue.puzzle,
        )?);
    }

    print(&format!("{}. Type a move, or `help`.", dialogue.puzzle))?;
    print(&dialogue.position()?)?;
    while let Some(line) = next_line()? {
        if Command::named(&line) == Some(Command::Quit) {
            break;
        }
        if input::fold(&line).is_empty() {
            continue;
        }
        match dialogue.answer(&line) {
            Ok(text) => print(&text)?,
            Err(error) => complain(&error.render(Setting::on_command_line)),
        }
    }
    print(&dialogue.summary()?)
}

/// `None` at the end of the input.
fn next_line() -> Result<Option<String>> {
    if io::stdin().is_terminal() {
        write!(io::stderr(), "> ").ok();
    }
    let mut bytes = Vec::new();
    // One byte more tells a line that is too long from one that just fits.
    let mut stdin = io::stdin().lock().take(bounds::LINE_BYTES + 1);
    stdin
        .read_until(b'\n', &mut bytes)
        .map_err(|cause| Error::failed(format!("cannot read standard input: {cause}")))?;
    if bytes.is_empty() {
        return Ok(None);
    }
    if bytes.len() as u64 > bounds::LINE_BYTES {
        let fix = format!(
            "give a move or a command to a line, in at most {} bytes",
            bounds::LINE_BYTES
        );
        return Err(Error::input("a line of standard input is too long").help(fix));
    }
    let line = String::from_utf8_lossy(&bytes);
    Ok(Some(line.trim_start_matches('\u{feff}').trim().to_string()))
}

impl Command {
    fn named(line: &str) -> Option<Self> {
        let folded = input::fold(line);
        let found = COMMANDS.iter().find(|(name, ..)| *name == folded);
        found.map(|&(_, command, _)| command)
    }
}

impl Dialogue {
    fn new(puzzle: Puzzle, limits: Limits) -> Self {
        Self {
            puzzle,
            moves: Vec::new(),
            notation: None,
            last_notation: None,
            policy: None,
            is_watching: false,
            limits,
        }
    }

    /// The puzzle after the moves so far.
    fn now(&self) -> Result<Puzzle> {
        self.puzzle.after(&self.moves)
    }

    fn within(&self, time: Duration) -> Limits {
        self.limits.clone().with_time(time)
    }

    /// Obeys a command, or makes some moves. A line that is refused changes nothing.
    fn answer(&mut self, line: &str) -> Result<String> {
        match Command::named(line) {
            None => self.make_moves(line)?,
            Some(Command::Undo) => {
                if self.moves.pop().is_none() {
                    return Ok("There is no move to take back.".to_string());
                }
            }
            Some(Command::Restart) => self.moves.clear(),
            Some(Command::Watch) => self.is_watching = !self.is_watching,
            Some(Command::Hint) => return self.hint(),
            Some(Command::Solve) => return self.solve(),
            Some(Command::Help | Command::Quit) => return Ok(help()),
        }
        self.position()
    }

    fn make_moves(&mut self, line: &str) -> Result<()> {
        let now = self.now()?;
        let read = Given::named("move", line).parse(|text| {
            if self.last_notation.is_some()
                && let Ok(as_before) = read_moves(now.problem(), text, self.last_notation)
            {
                return Ok(as_before);
            }
            read_moves(now.problem(), text, self.notation)
        })?;
        if read.moves.is_empty() {
            return Err(Error::input("that is neither a move nor a command")
                .help("`help` lists the commands"));
        }
        for notice in read.notices {
            self.limits.progress.notice(notice);
        }
        self.last_notation = read.notation.has_coordinates().then_some(read.notation);
        self.moves.extend(read.moves);
        Ok(())
    }

    fn hint(&self) -> Result<String> {
        let now = self.now()?;
        let policy = self.policy.as_ref();
        let advice = hint::advice(&now, policy, &self.within(PATIENCE_WHEN_ASKED))?;
        let mut document = Document::default();
        hint::describe(&mut document, &now, policy, &advice);
        Ok(document.terminal())
    }

    fn solve(&self) -> Result<String> {
        let limits = self.within(PATIENCE_WHEN_ASKED);
        let answer = self.now()?.solve(Aim::Win, &limits);
        if let Some(error) = answer.gave_up {
            return Err(error.context("gave up without an answer"));
        }
        if let Some(proof) = answer.proof {
            return Ok(format!("There is no win from here. {}", reason(&proof)));
        }
        match answer.game {
            Some(game) if !game.moves.is_empty() => {
                Ok(format!("This wins: {}", listed(&game.moves)))
            }
            _ => Ok("The game is won already.".to_string()),
        }
    }

    /// The board, and how the game stands.
    fn position(&self) -> Result<String> {
        let now = self.now()?;
        let mut sentences = vec![ending(&now, now.start())];
        if is_over(&now) {
            sentences.extend(self.mistake());
        } else if self.is_watching {
            sentences.push(self.outlook(&now).to_string());
        }
        let last_move = self.moves.last().copied();
        let drawing = now.board().draw_numbered(now.start(), last_move);
        Ok(format!("\n{drawing}\n{}", sentences.join(" ")))
    }

    fn outlook(&self, now: &Puzzle) -> &'static str {
        let answer = now.solve(Aim::Win, &self.within(PATIENCE));
        if answer.game.is_some() {
            "A win is still possible."
        } else if answer.proof.is_some() {
            "No win is possible from here."
        } else {
            "Whether a win is still possible is too hard to tell."
        }
    }

    /// Where the game was lost, if it was, and that can be told soon.
    fn mistake(&self) -> Option<String> {
        let Ok(Some(mistake)) = self.puzzle.mistake(&self.moves, &self.within(PATIENCE)) else {
            return None;
        };
        Some(format!(
            "Move {} ({}) lost the game; {} would have kept the win.",
            mistake.index + 1,
            self.moves[mistake.index],
            mistake.better
        ))
    }

    fn summary(&self) -> Result<String> {
        let now = self.now()?;
        let mut lines = vec![String::new()];
        if !self.moves.is_empty() {
            lines.push(format!("The game: {}", listed(&self.moves)));
        }
        // A game that is over has been told its mistake already.
        if !is_over(&now) {
            lines.extend(self.mistake());
        }
        lines.push(ending(&now, now.start()));
        Ok(lines.join("\n"))
    }
}

fn help() -> String {
    let mut document = Document::default();
    document.text("Type moves in any notation, such as 6-1 or d2-d4, or one of these:");
    let rows = COMMANDS.map(|(name, _, does)| [name.into(), does.into()]);
    document.table(["command", "does"], rows);
    document.terminal()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::damage::seeded;
    use crate::damage::{check, damaged};
    use peglab_engine::game::Problem;

    const LINES: &[&str] = &[
        "2-7",
        "2-7-9",
        "4 over 2",
        "(2,1) (4,1)",
        "undo",
        "restart",
        "watch",
        "hint",
        "solve",
    ];

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn any_line_is_answered_or_changes_nothing(lines in prop::collection::vec(damaged(LINES), 0..12)) {
            let board = crate::Board::named("triangle").unwrap();
            let pegs = board.hole_set("2, 4, 8").unwrap();
            let problem = Problem::new(board, pegs, None).unwrap();
            let mut dialogue = Dialogue::new(problem.into(), Limits::none().clone());
            for line in lines {
                let before = dialogue.moves.clone();
                let answer = dialogue.answer(&line);
                prop_assert!(answer.is_ok() || dialogue.moves == before);
                check("", |_| answer);
            }
            prop_assert!(dialogue.summary().is_ok());
        }
    }
}
