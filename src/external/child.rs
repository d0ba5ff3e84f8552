//! A child process that is spoken to in lines, cannot hang us, and does not outlive us.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::limits::Limits;

const LINE_BYTES: u64 = 1 << 16;
/// How much of the end of its error output is kept.
const ERROR_BYTES: usize = 4000;
/// How long it has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);

pub struct Child {
    /// `None` once it has been ended.
    process: Option<std::process::Child>,
    input: Option<Sender<String>>,
    output: Receiver<String>,
    errors: Arc<Mutex<Vec<u8>>>,
    error_reader: JoinHandle<()>,
    limits: Limits,
}

impl Child {
    pub fn start(
        program: &Path,
        arguments: &[String],
        folder: &Path,
        limits: Limits,
    ) -> io::Result<Self> {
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
        let pipes = process
            .stdin
            .take()
            .zip(process.stdout.take())
            .zip(process.stderr.take());
        let ((mut stdin, stdout), mut stderr) = pipes.expect("all three were piped");

        let (input, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write
                .iter()
                .try_for_each(|line| stdin.write_all((line + "\n").as_bytes()))
        });
        let (heard, output) = mpsc::sync_channel(1024);
        thread::spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while let Ok(1..) = stdout
                .by_ref()
                .take(LINE_BYTES)
                .read_until(b'\n', &mut line)
                && heard
                    .send(String::from_utf8_lossy(&line).into_owned())
                    .is_ok()
            {
                line.clear();
            }
        });
        let errors = Arc::new(Mutex::new(Vec::new()));
        let tail = Arc::clone(&errors);
        let error_reader = thread::spawn(move || {
            let mut chunk = [0; ERROR_BYTES];
            while let Ok(length @ 1..) = stderr.read(&mut chunk) {
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend_from_slice(&chunk[..length]);
                let excess = tail.len().saturating_sub(ERROR_BYTES);
                tail.drain(..excess);
            }
        });
        Ok(Self {
            process: Some(process),
            input: Some(input),
            output,
            errors,
            error_reader,
            limits,
        })
    }

    /// Never blocks. If the program has stopped reading, the next `receive` tells.
    pub fn send(&self, line: String) {
        if let Some(input) = &self.input {
            input.send(line).ok();
        }
    }

    pub fn receive(&mut self, timeout: Duration) -> Result<String> {
        let began = Instant::now();
        while began.elapsed() < timeout {
            self.limits.progress.check_running()?;
            match self.output.recv_timeout(Duration::from_millis(50)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self
                        .end()
                        .map_or(String::new(), |status| format!(" ({status})"));
                    // A scheduler signals every process of a job, and ours may come a moment later.
                    wait_until(|| self.limits.progress.check_running().is_err());
                    self.limits.progress.check_running()?;
                    return Err(Error::failed(format!("it ended without an answer{status}")));
                }
            }
        }
        Err(Error::failed(format!(
            "it gave no answer within its `timeout` of {} seconds",
            timeout.as_secs_f64()
        )))
    }

    /// Ends the program, and returns the last of its error output.
    pub fn finish(&mut self) -> String {
        self.end();
        wait_until(|| self.error_reader.is_finished());
        String::from_utf8_lossy(&self.errors.lock().unwrap_or_else(PoisonError::into_inner))
            .trim_end()
            .to_string()
    }

    fn end(&mut self) -> Option<std::process::ExitStatus> {
        let mut process = self.process.take()?;
        self.input = None;
        // Its error output closes when it ends; it is not reaped yet, so its id is still its own.
        wait_until(|| self.error_reader.is_finished());
        #[cfg(unix)]
        rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&process),
            rustix::process::Signal::KILL,
        )
        .ok();
        process.kill().ok();
        process.wait().ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() && began.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(2));
    }
}
