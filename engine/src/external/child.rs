//! A child process that is spoken to in lines, cannot hang us, and does not outlive us.
//!
//! Each of its three pipes has a thread of its own, since any read or write could block for ever.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{self, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::limits::Progress;
use crate::system::Instant;

/// A longer line of output is cut into several.
const LINE_BYTES: u64 = 1 << 16;
/// How many lines of output may wait to be received.
const QUEUED_LINES: usize = 1024;
/// How much of the end of its error output is kept.
const STDERR_BYTES: usize = 4000;
/// How long it has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);
/// How often to look, during that time, whether it has.
const GRACE_POLL: Duration = Duration::from_millis(2);
/// How often to look, while waiting for an answer, whether the user has stopped the work.
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

pub struct Child {
    /// `None` once it has been ended.
    process: Option<process::Child>,
    /// Dropping this closes its input.
    input: Option<Sender<String>>,
    output: Receiver<String>,
    stderr_tail: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Child {
    pub fn start(program: &Path, arguments: &[String], folder: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // In a group of its own, it can be ended together with whatever it starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn()?;
        let stdin = process.stdin.take().expect("it was piped");
        let stdout = process.stdout.take().expect("it was piped");
        let stderr = process.stderr.take().expect("it was piped");

        let (input, lines_to_write) = mpsc::channel();
        thread::spawn(move || write_lines(stdin, lines_to_write));

        let (lines_read, output) = mpsc::sync_channel(QUEUED_LINES);
        thread::spawn(move || read_lines(stdout, lines_read));

        let stderr_tail = Arc::new(Mutex::new(Vec::new()));
        let shared_tail = Arc::clone(&stderr_tail);
        let stderr_reader = thread::spawn(move || keep_tail(stderr, &shared_tail));

        Ok(Self {
            process: Some(process),
            input: Some(input),
            output,
            stderr_tail,
            stderr_reader,
        })
    }

    /// Never blocks. If the program has stopped reading, the next `receive` tells.
    pub fn send(&self, line: String) {
        if let Some(input) = &self.input {
            input.send(line).ok();
        }
    }

    /// The next line of output. The `timeout` does not begin before the line is `due`.
    pub fn receive(
        &mut self,
        due: Instant,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<String> {
        let deadline = due.max(Instant::now()) + timeout;
        while Instant::now() < deadline {
            progress.check_running()?;
            match self.output.recv_timeout(INTERRUPT_POLL) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.why_output_closed(progress)),
            }
        }
        let seconds = timeout.as_secs_f64();
        Err(Error::failed(format!(
            "it gave no answer within its `timeout` of {seconds} seconds"
        )))
    }

    fn why_output_closed(&mut self, progress: &Progress) -> Error {
        let status = self.end();
        // A scheduler signals every process of a job, and ours may come a moment later.
        wait_briefly_until(|| progress.check_running().is_err());
        if let Err(interruption) = progress.check_running() {
            return interruption;
        }
        match status {
            Some(status) => Error::failed(format!("it ended without an answer ({status})")),
            None => Error::failed("it ended without an answer"),
        }
    }

    /// Ends the program, and returns the last of its error output.
    pub fn finish(&mut self) -> String {
        self.end();
        wait_briefly_until(|| self.stderr_reader.is_finished());
        let tail = self
            .stderr_tail
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&tail).trim_end().to_string()
    }

    fn end(&mut self) -> Option<ExitStatus> {
        let mut process = self.process.take()?;
        self.input = None;
        // Its error output closes when it ends; it is not reaped yet, so its id is still its own.
        wait_briefly_until(|| self.stderr_reader.is_finished());
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&process), Signal::KILL).ok();
        }
        process.kill().ok();
        process.wait().ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

fn write_lines(mut stdin: ChildStdin, lines: Receiver<String>) -> io::Result<()> {
    for mut line in lines {
        line.push('\n');
        stdin.write_all(line.as_bytes())?;
    }
    Ok(())
}

fn read_lines(stdout: ChildStdout, lines: SyncSender<String>) {
    let mut stdout = BufReader::new(stdout);
    let mut bytes = Vec::new();
    while let Ok(1..) = stdout
        .by_ref()
        .take(LINE_BYTES)
        .read_until(b'\n', &mut bytes)
    {
        let line = String::from_utf8_lossy(&bytes).into_owned();
        if lines.send(line).is_err() {
            return;
        }
        bytes.clear();
    }
}

fn keep_tail(mut stderr: ChildStderr, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; STDERR_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut chunk) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend_from_slice(&chunk[..length]);
        let excess = tail.len().saturating_sub(STDERR_BYTES);
        tail.drain(..excess);
    }
}

/// Waits for no longer than `GRACE`.
fn wait_briefly_until(is_done: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_done() && began.elapsed() < GRACE {
        thread::sleep(GRACE_POLL);
    }
}
