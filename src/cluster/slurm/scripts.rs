//! The two shell scripts that Slurm runs.

use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result};

use crate::plan::record::Files;

pub const SHARD_SCRIPT: &str = "shard.sh";
pub const MERGE_SCRIPT: &str = "merge.sh";

/// The processors that Slurm has given a task.
const CPUS: &str = "\"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\"";

/// Picks a task's shards out of a [`ShardList`](super::arrays::ShardList).
const PICK_SHARDS: &str = r#"# The arguments are the number of shards to a task, and then the shards of all the tasks.
size=$1
shift
last=$((${SLURM_ARRAY_TASK_ID:-1} * size))
shards=$(for range; do seq "${range%-*}" "${range#*-}"; done | sed -n "$((last - size + 1)),${last}p")
# A lone shard takes this shell's place. Otherwise the trap lets the current one save its games.
if [ "$size" = 1 ]; then launch=exec; else launch=; fi
trap 'exit 143' TERM"#;

/// How the running program is told to do a task, which only its front knows. Every argument is
/// one word of shell, and the result is the program's arguments as shell.
pub trait Commands {
    /// Where the program is.
    fn program(&self) -> std::io::Result<PathBuf>;

    /// Plays or resumes one shard, given as `K/N`.
    fn shard(&self, words: &Words, shard: &str) -> String;

    /// Joins the shards into the results.
    fn merge(&self, words: &Words) -> String;

    /// Writes the results again from the games that the folder holds.
    fn resume(&self, words: &Words) -> String;
}

/// What every command needs.
pub struct Words {
    pub experiment: String,
    pub out: String,
    pub threads: &'static str,
}

pub struct Scripts {
    shard: Vec<u8>,
    merge: Vec<u8>,
    /// Stands in for the merge where the results have all their games.
    resume: Vec<u8>,
}

impl Scripts {
    /// The scripts that play so many `shards` of `experiment` into `out`, and merge them.
    pub fn new(
        out: &Path,
        experiment: &Path,
        shards: u64,
        commands: &dyn Commands,
    ) -> Result<Self> {
        let program = commands
            .program()
            .map_err(|cause| Error::failed(format!("cannot find this program's path: {cause}")))?;
        let program = shell_word(&program)?;
        let words = Words {
            experiment: shell_word(experiment)?,
            out: shell_word(out)?,
            threads: CPUS,
        };
        let play = commands.shard(&words, &shard_word(shards));
        let play = format!(
            "{PICK_SHARDS}\n\
             status=0\n\
             for shard in $shards; do\n  $launch {program} {play} || status=$?\ndone\n\
             exit $status"
        );
        let merge = format!("exec {program} {}", commands.merge(&words));
        let resume = format!("exec {program} {}", commands.resume(&words));
        Ok(Self {
            shard: script("shard", &play),
            merge: script("merge", &merge),
            resume: script("merge", &resume),
        })
    }

    pub fn files(&self, needs_shards: bool) -> Files {
        let merge = if needs_shards {
            &self.merge
        } else {
            &self.resume
        };
        Files::from([
            (SHARD_SCRIPT.to_string(), self.shard.clone()),
            (MERGE_SCRIPT.to_string(), merge.clone()),
        ])
    }
}

/// Whether the script in `folder`, of whichever release, splits a run into so many `shards`.
pub fn splits_into(folder: &Path, shards: u64) -> bool {
    let script = std::fs::read_to_string(folder.join(SHARD_SCRIPT));
    script.is_ok_and(|script| script.contains(&shard_word(shards)))
}

/// Slurm's count of tasks changes when part of an array is submitted again, so N is written out.
fn shard_word(shards: u64) -> String {
    format!("\"$shard/{shards}\"")
}

fn script(job: &str, body: &str) -> Vec<u8> {
    format!("{}{body}\n", heading(job)).into_bytes()
}

fn heading(job: &str) -> String {
    format!(
        "#!/bin/sh\n\
         #SBATCH --job-name=peglab-{job}\n\
         #SBATCH --open-mode=append\n\
         #SBATCH --requeue\n"
    )
}

fn shell_word(path: &Path) -> Result<String> {
    match path.to_str().map(shlex::try_quote) {
        Some(Ok(word)) => Ok(word.into_owned()),
        _ => Err(Error::input(format!(
            "`{}` cannot be written in a script",
            path.display()
        ))
        .help("choose a path in UTF-8")),
    }
}
