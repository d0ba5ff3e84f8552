//! An empty folder to run the program in, and ways to read what it wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub type Record = BTreeMap<String, String>;

pub struct Lab(tempfile::TempDir);

pub struct Ran {
    pub out: String,
    pub err: String,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a folder of the repository here.
    pub fn copy(&self, from: &str, to: &str) {
        for (name, bytes) in files(&repository(from)) {
            self.write(&format!("{to}/{name}"), bytes);
        }
    }

    /// The program with these arguments, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_peglab"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path());
        // No test asks the machine's own Slurm, unless it is told where one is.
        if std::env::var_os("SLURM_CONF").is_none() {
            command.env("SLURM_CONF", "/dev/null");
        }
        command
    }

    pub fn spawn(&self, line: &str) -> Running {
        Running(
            self.command(line)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    #[track_caller]
    pub fn exits(&self, status: i32, line: &str) -> Ran {
        finish(self.command(line), status, "")
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.exits(0, line)
    }

    /// Checks that the command is refused with all these `words`, and changes nothing.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let before = self.files("");
        assert_has(&self.exits(2, line).err, words);
        assert!(self.files("") == before, "`{line}` changed files");
    }

    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files(&self.path(folder))
    }

    /// The same without the list of files, which says how long the work took.
    pub fn results(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = self.files(folder);
        files.remove(".peglab-files");
        files
    }

    /// The text of the CSV files in a folder, of which there must be some.
    pub fn tables(&self, folder: &str) -> BTreeMap<String, String> {
        let tables = self
            .files(folder)
            .into_iter()
            .filter(|(name, _)| name.ends_with(".csv") && !name.contains('/'));
        let tables: BTreeMap<_, _> = tables
            .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
            .collect();
        assert!(!tables.is_empty());
        tables
    }

    /// Makes the checkpoint in a folder say that its work took so long.
    pub fn age(&self, folder: &str, seconds: u64) {
        self.edit_checkpoint(folder, |state| state["seconds"] = seconds.into());
    }

    pub fn edit_checkpoint(&self, folder: &str, edit: impl FnOnce(&mut serde_json::Value)) {
        let name = format!("{folder}/checkpoint.json");
        let mut json: serde_json::Value = serde_json::from_str(&self.read(&name)).unwrap();
        edit(&mut json["state"]);
        let digest = <sha2::Sha256 as sha2::Digest>::digest(json["state"].to_string());
        json["checksum"] = digest
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
            .into();
        self.write(&name, json.to_string());
    }

    pub fn csv(&self, name: &str) -> Vec<Record> {
        csv(&self.path(name))
    }

    /// Checks that the CSV files in `folder` are those in `expected`, but for rounding.
    #[track_caller]
    pub fn assert_reproduces(&self, folder: &str, expected: &Path) {
        self.assert_reproduces_but(folder, expected, &[]);
    }

    /// The same, but for some `columns`.
    #[track_caller]
    pub fn assert_reproduces_but(&self, folder: &str, expected: &Path, columns: &[&str]) {
        let names: Vec<String> = files(expected)
            .into_keys()
            .filter(|name| name.ends_with(".csv") && !name.contains('/'))
            .collect();
        let mut found: Vec<String> = self.tables(folder).into_keys().collect();
        // The results of earlier releases lack these tables.
        let newer = ["overall.csv", "ceilings.csv", "scores.csv"];
        found.retain(|name| !newer.contains(&name.as_str()) || names.contains(name));
        assert_eq!(found, names);
        for name in names {
            let mut expected = csv(&expected.join(&name));
            for record in &mut expected {
                record.retain(|column, _| !columns.contains(&column.as_str()));
            }
            assert_agree(&self.csv(&format!("{folder}/{name}")), &expected);
        }
    }
}

/// A process that ends with its test.
pub struct Running(pub Child);

impl Running {
    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    /// Waits for a tenth of a second more of its processor time, however busy the machine.
    #[cfg(target_os = "linux")]
    pub fn let_work(&self) {
        let stat = || fs::read_to_string(format!("/proc/{}/stat", self.0.id())).unwrap();
        let ticks = || stat().split(' ').nth(13).unwrap().parse::<u64>().unwrap();
        let before = ticks();
        wait_for(|| {
            assert!(!stat().contains(") Z "), "it has ended");
            ticks() > before + 10
        });
    }

    /// Presses Ctrl-C, and gives the exit status.
    #[cfg(unix)]
    pub fn interrupt(mut self) -> Option<i32> {
        self.signal(rustix::process::Signal::INT);
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[track_caller]
pub fn finish(command: Command, status: i32, input: &str) -> Ran {
    let asserted = assert_cmd::Command::from_std(command)
        .write_stdin(input)
        .assert()
        .code(status);
    let [out, err] = [&asserted.get_output().stdout, &asserted.get_output().stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    Ran { out, err }
}

/// Every file under `folder`, and every folder with no bytes.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inside = files(&entry.path());
            if inside.is_empty() {
                all.insert(format!("{name}/"), Vec::new());
            }
            all.extend(
                inside
                    .into_iter()
                    .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            all.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    all
}

pub fn csv(path: &Path) -> Vec<Record> {
    csv::Reader::from_path(path)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

pub fn number(record: &Record, column: &str) -> f64 {
    record[column].parse().unwrap()
}

pub fn column<'a>(records: &'a [Record], name: &str) -> Vec<&'a str> {
    records.iter().map(|record| record[name].as_str()).collect()
}

pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs())
}

/// Checks every column of `expected`: counts and text exactly, other numbers to a relative 1e-9.
#[track_caller]
pub fn assert_agree(found: &[Record], expected: &[Record]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        for (name, cell) in expected {
            let is_real = cell.contains('.') && cell.parse::<f64>().is_ok();
            assert!(
                found[name] == *cell
                    || is_real && is_close(number(found, name), number(expected, name)),
                "{name}: {found:?} {expected:?}"
            );
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, words: &[&str]) {
    let with_slashes = text.replace(std::path::MAIN_SEPARATOR, "/");
    for word in words {
        let is_there = text.contains(word) || with_slashes.contains(word);
        assert!(is_there, "no `{word}` in:\n{text}");
    }
}

/// Waits for something that another process is to do. The deadline only ends a test that is stuck.
#[track_caller]
pub fn wait_for(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(
            began.elapsed() < Duration::from_secs(240),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
