//! `train`.

use std::sync::Arc;
use std::time::Instant;

use super::args;
use super::publish::{Results, context};
use super::request::flags;
use super::signals::catch_interrupts;
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::{Files, Folder, Plan, RECORD};
use crate::learn::{self, Evaluation, LearnerKind, Settings};
use crate::limits::Limits;
use crate::policy::Rule;
use crate::report::{self, Training};

pub fn train(args: &args::Train) -> Result<()> {
    let (work, began) = (&args.work, Instant::now());
    let limits = work.machine.start()?;
    let (mut request, usual) =
        args.problem
            .request(args.experiment.as_deref(), "train", &limits.progress)?;
    if let Some(experiment) = args.experiment.as_ref().filter(|_| request.train.is_none()) {
        return Err(
            Error::input("this experiment has no `[train]` table").help(format!(
                "use `peglab run {}`, or add one",
                experiment.display()
            )),
        );
    }
    let mut settings = request.train.take().unwrap_or_default();
    let (learners, opening) = (
        flags("--learners", &args.learners),
        flags("--opening", &args.opening),
    );
    settings.set(
        &flags("--learner", &args.learner),
        learners.first(),
        opening.first(),
    )?;
    request.train = Some(settings.clone());
    request.set_sampling(
        flags("--games", &args.games).pop(),
        flags("--seed", &args.seed),
    );
    let plan = Plan::new(request)?;

    let mut folder = Folder::claim(work.out.as_ref().unwrap_or(&usual))?;
    if !work.force {
        folder.spare_costly_work()?;
    }
    let models = (0..plan.cases.len()).flat_map(|case| {
        settings
            .kinds
            .iter()
            .enumerate()
            .map(move |(place, &kind)| model_name(case, place, kind))
    });
    folder.spare_other_files(
        report::file_names(&plan, !work.no_charts)
            .into_iter()
            .chain(models),
        work.force,
    )?;
    catch_interrupts();

    let (mut trainings, mut files) = (Vec::new(), Files::new());
    match train_all(&plan, &settings, &limits, &mut trainings, &mut files) {
        Err(error) if error.kind() == ErrorKind::Interrupted && !files.is_empty() => {
            // Finished results keep their own models.
            let ending = if folder.holds(RECORD) {
                "-interrupted."
            } else {
                "."
            };
            let files: Files = files
                .into_iter()
                .map(|(name, model)| (name.replace('.', ending), model))
                .collect();
            folder.add(&files)?;
            folder.note_cost(began.elapsed().as_secs())?;
            let names: Vec<&str> = files.keys().map(String::as_str).collect();
            return Err(error.help(format!(
                "what was learned so far is saved in {} as {}",
                folder.path().display(),
                names.join(", ")
            )));
        }
        outcome => outcome?,
    }
    files.extend(plan.record.files(folder.path()));
    let document = report::of_courses(&trainings, settings.learners);
    let results = Results {
        tables: report::learning_tables(&trainings)?,
        document,
        files,
        seconds: began.elapsed().as_secs(),
    };
    results.publish(&mut folder, &context(&plan), work, &limits)
}

/// Fills `trainings`, and puts each model in `files` as soon as there is one.
fn train_all(
    plan: &Plan,
    settings: &Settings,
    limits: &Limits,
    trainings: &mut Vec<Training>,
    files: &mut Files,
) -> Result<()> {
    for (case, problem) in plan.cases.iter().map(|case| &case.problem).enumerate() {
        let mut courses = Vec::new();
        for (place, &kind) in settings.kinds.iter().enumerate() {
            let course = learn::train(problem, kind, settings, plan.games, plan.seeds[0], limits)?;
            files.insert(model_name(case, place, kind), course.model.to_bytes()?);
            limits.progress.check_running()?;
            courses.push((kind, course));
        }
        let mark = |(spec, rule): (&'static str, Rule)| {
            Ok((
                spec,
                Evaluation::of(problem, Arc::new(rule), settings, plan.seeds[0], limits)?,
            ))
        };
        let baselines = [("random", Rule::Any), ("max-next-moves", Rule::MostReplies)]
            .into_iter()
            .map(mark)
            .collect::<Result<_>>()?;
        trainings.push(Training {
            problem: problem.clone(),
            courses,
            baselines,
        });
    }
    Ok(())
}

fn model_name(case: usize, place: usize, kind: LearnerKind) -> String {
    match (case, place) {
        (0, 0) => "model.safetensors".to_string(),
        (0, _) => format!("model-{}.safetensors", kind.name()),
        _ => format!("model-{}-{}.safetensors", kind.name(), case + 1),
    }
}
