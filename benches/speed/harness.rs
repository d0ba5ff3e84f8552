//! Running a program, and measuring its time and memory.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub type Record = BTreeMap<String, String>;

pub struct Bench {
    folder: tempfile::TempDir,
    baselines: PathBuf,
}

pub struct Measured {
    pub seconds: f64,
    pub megabytes: f64,
    pub output: String,
    pub succeeded: bool,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Bench {
    pub fn new() -> Self {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("baselines");
        let mut build = Command::new(env!("CARGO"));
        build
            .args([
                "build",
                "--release",
                "--examples",
                "--quiet",
                "--target-dir",
            ])
            .arg(&target)
            .current_dir(repository("benches/baselines"));
        assert!(build.status().expect("cargo runs").success());
        Self {
            folder: tempfile::tempdir().expect("there is a temporary folder"),
            baselines: target.join("release/examples"),
        }
    }

    pub fn baseline(&self, name: &str, arguments: &str) -> Command {
        let mut command = Command::new(self.baselines.join(name));
        command.args(arguments.split(' '));
        command
    }

    /// peglab on two threads, unless the arguments say otherwise.
    pub fn peglab(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_peglab"));
        command
            .args(shlex::split(arguments).expect("quotes match"))
            .arg("--quiet");
        command
            .current_dir(self.folder.path())
            .env("RAYON_NUM_THREADS", "2");
        command
    }

    /// A CSV file that peglab wrote with `--out o`.
    pub fn result(&self, name: &str) -> Vec<Record> {
        records(&self.folder.path().join("o").join(name))
    }
}

pub fn measure(command: &mut Command) -> Measured {
    let began = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("the program starts");
    let mut output = String::new();
    child
        .stdout
        .take()
        .expect("it is piped")
        .read_to_string(&mut output)
        .expect("it writes text");
    let usage = child.wait4().expect("it ends");
    Measured {
        seconds: began.elapsed().as_secs_f64(),
        megabytes: usage.rusage.maxrss as f64 / 1e6,
        output,
        succeeded: usage.status.success(),
    }
}

/// The quickest of so many runs, which must all succeed.
pub fn best_of(runs: usize, mut command: Command) -> Measured {
    let all = (0..runs)
        .map(|_| measure(&mut command))
        .inspect(|run| assert!(run.succeeded));
    all.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .expect("there is a run")
}

pub fn records(path: &Path) -> Vec<Record> {
    csv::Reader::from_path(path)
        .and_then(|mut reader| reader.deserialize().collect())
        .expect("it is a CSV file")
}

pub fn numbers(records: &[Record], column: &str) -> Vec<f64> {
    records
        .iter()
        .map(|record| record[column].parse().expect("it is a number"))
        .collect()
}

pub fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= 1e-9 * b),
        "{found:?} is not {expected:?}"
    );
}
