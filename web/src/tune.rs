//! Looking for a better rule, for some seconds.

use std::time::Duration;

use peglab::front::Rounds;
use peglab::{ErrorKind, Limits};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fault::Fault;
use crate::form::{Form, Setup};
use crate::watcher::tell;

/// The search goes on for each of these times in turn. Stop ends the worker without a word, so
/// after each the page is told the best rule so far.
const SPELLS: [Duration; 4] = [
    Duration::from_millis(500),
    Duration::from_secs(2),
    Duration::from_secs(4),
    Duration::from_secs(8),
];

#[derive(Deserialize)]
pub struct Search {
    setup: Setup,
    slip: String,
    opening: String,
}

impl Search {
    pub fn best_rule(&self) -> Result<Value, Box<Fault>> {
        let mut form = Form::of(&self.setup);
        form.file += "[tune]\n";
        form.set("slip", &self.slip);
        form.set("opening", &self.opening);
        let command = form.command("tune", &[]);
        let rounds = Rounds::of(&form.experiment()?, &Limits::default());
        let mut rounds = rounds.map_err(|error| form.blame(error))?;

        let mut best = None;
        for (done, spell) in SPELLS.into_iter().enumerate() {
            let task = "looking for a better rule";
            tell(&json!({"progress": {"task": task, "done": done, "total": SPELLS.len()}}));
            let rule = match rounds.search(&Limits::default().with_time(spell)) {
                Ok(rule) => rule,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Fault::of_work(error, &command)),
            };
            let found = best.insert(json!({
                "policy": rule.spec,
                "sentence": rule.sentence,
                "winRate": rule.win_rate,
                "isExact": rule.is_exact,
                "trials": rule.trials,
                "command": (!rule.is_final).then_some(&command),
            }));
            if rule.is_final {
                break;
            }
            tell(&json!({ "found": found }));
        }
        best.ok_or_else(|| Fault::too_large("no rule was scored in time", &command))
    }
}
