//! Writing the CSV files. [`CSV_FILES`] lists them, and `docs/files.md` explains their columns.

use peglab_engine::error::Result;
use peglab_engine::exact::{Census, Explanation, WinCounts};
use peglab_engine::game::Problem;
use peglab_engine::policy::Formula;
use peglab_engine::tune::Tuning;

use super::cells::{Cells, CsvWriter};
use crate::plan::Plan;
use crate::plan::policies::Variant;
use crate::plan::record::Files;
use crate::render::Training;
use crate::tasks::Task;
use crate::tasks::estimate::results::Estimated;
use crate::tasks::estimate::tables as estimates;
use crate::tasks::run::overall::BoardResult;
use crate::tasks::run::results::{PolicyResult, ProblemResult};
use crate::tasks::run::tables::{census, policies};
use crate::tasks::train::tables as learning;
use crate::tasks::tune::tables as tuning;

struct CsvFile {
    name: &'static str,
    /// The columns after `board,start,goal`, and after any that `content` adds.
    header: &'static str,
    content: Content,
}

/// What a file is about, which decides when it is written; and the function that gives its rows.
#[derive(Clone, Copy)]
enum Content {
    /// Written if policies are played. The function is given the index of a seed. Its rows are put
    /// between `policy,spec,seed` and the `param_` columns.
    EachPolicy(fn(&PolicyResult, usize) -> Vec<Cells>),
    /// The same, for rows that depend on all the policies of a problem. They come back by policy.
    AllPolicies(fn(&[PolicyResult], usize) -> Vec<Vec<Cells>>),
    /// Written if policies are played from several starts. The `param_` columns follow.
    Board(fn(&Plan, &BoardResult<'_>) -> Vec<Cells>),
    /// Written by `enumerate`.
    Census(fn(&Problem, &Census) -> Vec<Cells>),
    /// Written by `enumerate`, if it counts the wins alone.
    Wins(fn(&WinCounts) -> Vec<Cells>),
    /// Written by `explain`. The function is given a policy's `spec`.
    Explanation(fn(&str, &Explanation) -> Vec<Cells>),
    /// Written by `train`, which writes no other kind.
    Training(fn(&Training) -> Vec<Cells>),
    /// Written by `tune`, which writes no other kind.
    Tuning(fn(&Tuning) -> Vec<tuning::Line<'_>>),
    /// Written by `estimate`, which writes no other kind. Its rows are framed as a policy's are.
    Estimate(fn(&Estimated) -> Vec<Cells>),
}

const CSV_FILES: [CsvFile; 17] = [
    CsvFile {
        name: "summary.csv",
        header: "games,wins,win_rate,win_low,win_high,exact_win_rate,\
                 mean_pegs,mean_pegs_low,mean_pegs_high,exact_mean_pegs,fit_p",
        content: Content::EachPolicy(policies::summary),
    },
    CsvFile {
        name: "distribution.csv",
        header: "pegs_left,count,share,share_low,share_high,exact_probability",
        content: Content::EachPolicy(policies::distribution),
    },
    CsvFile {
        name: "comparisons.csv",
        header: "baseline,metric,difference,difference_low,difference_high,verdict,\
                 exact_difference,exact_verdict",
        content: Content::AllPolicies(policies::comparisons),
    },
    CsvFile {
        name: "convergence.csv",
        header: "games,wins,win_rate,win_low,win_high,exact_win_rate",
        content: Content::EachPolicy(policies::convergence),
    },
    CsvFile {
        name: "overall.csv",
        header: "policy,spec,mean_win_rate,worst_win_rate,mean_pegs,is_exact",
        content: Content::Board(policies::overall),
    },
    CsvFile {
        name: "starts.csv",
        header: "games,wins,interior_wins,wins_at_start,shortest_game,shortest_games",
        content: Content::Census(census::starts),
    },
    CsvFile {
        name: "moves.csv",
        header: "move,pegs,positions,positions_up_to_symmetry,sequences,games_ending,\
                 winnable_positions",
        content: Content::Census(census::moves),
    },
    CsvFile {
        name: "outcomes.csv",
        header: "pegs_left,games,sequence_share,random_probability",
        content: Content::Census(census::outcomes),
    },
    CsvFile {
        name: "finishes.csv",
        header: "hole,wins",
        content: Content::Census(census::finishes),
    },
    CsvFile {
        name: "wins.csv",
        header: "wins,winnable_positions,random_probability",
        content: Content::Wins(census::wins),
    },
    CsvFile {
        name: "by-move.csv",
        header: "spec,move,still_winnable,thrown_away",
        content: Content::Explanation(policies::by_move),
    },
    CsvFile {
        name: "learning.csv",
        header: "learner,games_played,mean_pegs,mean_pegs_low,mean_pegs_high,win_rate",
        content: Content::Training(learning::curves),
    },
    CsvFile {
        name: "baselines.csv",
        header: "spec,mean_pegs,win_rate",
        content: Content::Training(learning::baselines),
    },
    CsvFile {
        name: "tuning.csv",
        header: "rank,spec,score,is_tuned_on,win_rate,mean_pegs,is_exact",
        content: Content::Tuning(tuning::finalists),
    },
    CsvFile {
        name: "openings.csv",
        header: "rank,spec,opening,win_rate,mean_pegs,is_exact",
        content: Content::Tuning(tuning::openings),
    },
    CsvFile {
        name: "estimates.csv",
        header: "quantity,walks,width,estimate,low,high,is_exact,is_reliable",
        content: Content::Estimate(estimates::last),
    },
    CsvFile {
        name: "walks.csv",
        header: "quantity,walks,width,estimate,low,high,is_exact,is_reliable,exact",
        content: Content::Estimate(estimates::history),
    },
];

/// The name of every CSV file but [`GAMES`], which is read only on request.
pub const TABLES: [&str; CSV_FILES.len()] = {
    let mut names = [""; CSV_FILES.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = CSV_FILES[index].name;
        index += 1;
    }
    names
};

impl CsvFile {
    fn is_written_by(&self, plan: &Plan) -> bool {
        match (self.content, &plan.task) {
            (Content::Training(_), Task::Train(_))
            | (Content::Tuning(_), Task::Tune(_))
            | (Content::Estimate(_), Task::Estimate(_)) => true,
            (Content::EachPolicy(_) | Content::AllPolicies(_), Task::Run(run)) => run.has_rows(),
            (Content::Board(_), Task::Run(run)) => run.has_rows() && plan.has_several_starts(),
            (Content::Census(_), Task::Run(run)) => run.enumerate,
            (Content::Wins(_), Task::Run(run)) => run.wins_only,
            (Content::Explanation(_), Task::Run(run)) => run.explain,
            _ => false,
        }
    }

    /// The columns after `board,start,goal`, in an experiment with these `param_` columns.
    fn full_header(&self, parameters: &[String]) -> String {
        let mut columns = vec![self.header];
        let is_by_seed = matches!(
            self.content,
            Content::EachPolicy(_) | Content::AllPolicies(_) | Content::Estimate(_)
        );
        if is_by_seed {
            columns.insert(0, "policy,spec,seed");
        }
        if is_by_seed || matches!(self.content, Content::Board(_)) {
            columns.extend(parameters.iter().map(String::as_str));
        }
        columns.join(",")
    }

    /// Its rows for one problem of a run.
    fn rows(&self, plan: &Plan, result: &ProblemResult) -> Vec<Cells> {
        let policies = &result.policies;
        match self.content {
            Content::EachPolicy(rows) => policy_rows(plan, policies, |seed| {
                policies.iter().map(|policy| rows(policy, seed)).collect()
            }),
            Content::AllPolicies(rows) => policy_rows(plan, policies, |seed| rows(policies, seed)),
            Content::Census(rows) => match &result.census {
                Some(census) => rows(&result.problem, census),
                None => Vec::new(),
            },
            Content::Wins(rows) => result.win_counts.iter().flat_map(rows).collect(),
            Content::Explanation(rows) => result
                .explanations
                .iter()
                .flat_map(|(spec, explanation)| rows(spec, explanation))
                .collect(),
            Content::Board(_)
            | Content::Training(_)
            | Content::Tuning(_)
            | Content::Estimate(_) => Vec::new(),
        }
    }
}

fn files_of(plan: &Plan) -> impl Iterator<Item = &'static CsvFile> {
    CSV_FILES.iter().filter(|file| file.is_written_by(plan))
}

/// The CSV files that `plan` writes.
pub fn names(plan: &Plan) -> Vec<&'static str> {
    files_of(plan).map(|file| file.name).collect()
}

/// The CSV files of a finished run.
pub fn result_tables(plan: &Plan, results: &[ProblemResult]) -> Result<Files> {
    let mut files = Files::new();
    for file in files_of(plan) {
        let mut writer = CsvWriter::new(&file.full_header(&plan.columns))?;
        if let Content::Board(rows) = file.content {
            for board in plan.by_board(results) {
                writer.write_under(&board.key(), rows(plan, &board))?;
            }
        } else {
            for result in results {
                writer.write(&result.problem, file.rows(plan, result))?;
            }
        }
        files.insert(file.name.to_string(), writer.finish()?);
    }
    Ok(files)
}

/// The CSV files of a finished training.
pub fn learning_tables(trainings: &[Training]) -> Result<Files> {
    let mut files = Files::new();
    for file in &CSV_FILES {
        let Content::Training(rows) = file.content else {
            continue;
        };
        let mut writer = CsvWriter::new(file.header)?;
        for training in trainings {
            writer.write(&training.problem, rows(training))?;
        }
        files.insert(file.name.to_string(), writer.finish()?);
    }
    Ok(files)
}

/// The CSV files of a search on each board.
pub fn tuning_tables(tunings: &[Tuning]) -> Result<Files> {
    let mut files = Files::new();
    for file in &CSV_FILES {
        let Content::Tuning(lines) = file.content else {
            continue;
        };
        let mut writer = CsvWriter::new(file.header)?;
        for line in tunings.iter().flat_map(lines) {
            writer.write(line.problem, vec![line.cells])?;
        }
        files.insert(file.name.to_string(), writer.finish()?);
    }
    Ok(files)
}

/// The CSV files of a finished estimate.
pub fn estimate_tables(plan: &Plan, results: &[Estimated]) -> Result<Files> {
    let no_policy = Variant {
        label: String::new(),
        spec: String::new(),
        parameters: Vec::new(),
    };
    let mut files = Files::new();
    for file in &CSV_FILES {
        let Content::Estimate(middles) = file.content else {
            continue;
        };
        let mut writer = CsvWriter::new(&file.full_header(&plan.columns))?;
        for result in results {
            let estimand = result.estimand;
            let variant = estimand.variant(plan).unwrap_or(&no_policy);
            let parameters = parameter_cells(plan, variant);
            let mut rows = Vec::new();
            for middle in middles(result) {
                let row = row_cells(variant, estimand.seed);
                rows.push(row.append(&middle).append(&parameters));
            }
            writer.write(&plan.cases[estimand.case].problem, rows)?;
        }
        files.insert(file.name.to_string(), writer.finish()?);
    }
    Ok(files)
}

/// Whole rows in order of policy, then of seed. For the index of a seed, `rows_by_policy` gives the
/// middle cells of each policy's rows.
fn policy_rows(
    plan: &Plan,
    policies: &[PolicyResult],
    rows_by_policy: impl Fn(usize) -> Vec<Vec<Cells>>,
) -> Vec<Cells> {
    let by_seed: Vec<Vec<Vec<Cells>>> = (0..plan.seeds.len()).map(rows_by_policy).collect();
    let mut rows = Vec::new();
    for (index, PolicyResult { variant, .. }) in policies.iter().enumerate() {
        let parameters = parameter_cells(plan, variant);
        for (&seed, by_policy) in plan.seeds.iter().zip(&by_seed) {
            for middle in &by_policy[index] {
                let row = row_cells(variant, seed);
                rows.push(row.append(middle).append(&parameters));
            }
        }
    }
    rows
}

/// The cells of `policy,spec,seed`.
pub fn row_cells(variant: &Variant, seed: u64) -> Cells {
    Cells::new()
        .text(&variant.label)
        .text(&variant.spec)
        .text(seed)
}

/// A cell is empty if its column is another policy's sweep.
pub fn parameter_cells(plan: &Plan, variant: &Variant) -> Cells {
    let mut cells = Cells::new();
    for column in &plan.columns {
        let parameter = variant.parameters.iter().find(|(own, _)| own == column);
        let value = parameter.map(|&(_, value)| Formula::write_number(value));
        cells = cells.text(value.unwrap_or_default());
    }
    cells
}
