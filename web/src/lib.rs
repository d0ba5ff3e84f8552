//! The library's side of the page. A worker passes it a question as JSON, and gets JSON back.
//! `page/protocol.ts` has the same shapes in TypeScript.

mod fault;
mod form;
mod holes;
mod lab;
mod marks;
mod pace;
mod play;
mod report;
mod route;
mod rule;
mod tune;
mod watcher;
mod why;

use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use fault::Fault;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case")]
enum Question {
    Notation,
    Position(play::Table),
    Marks(play::Table),
    Mistake(play::Table),
    Solution(play::Table),
    Watch(play::Watch),
    Rank(play::Table),
    Deal(play::Deal),
    Lab(lab::Lab),
    Search(tune::Search),
    Why(why::Why),
}

/// Gives `{"answer": …}` or `{"fault": …}`. Until then it tells the page of its progress.
#[wasm_bindgen]
pub fn reply(question: &str) -> String {
    match answer(question) {
        Ok(answer) => json!({ "answer": answer }).to_string(),
        Err(fault) => json!({ "fault": fault }).to_string(),
    }
}

fn answer(question: &str) -> Result<Value, Box<Fault>> {
    match serde_json::from_str(question).map_err(Fault::saying)? {
        Question::Notation => {
            serde_json::from_str(&peglab::front::json::notation()).map_err(Fault::saying)
        }
        Question::Position(table) => table.position(),
        Question::Marks(table) => table.marks(),
        Question::Mistake(table) => table.mistake(),
        Question::Solution(table) => table.solution(),
        Question::Watch(watch) => watch.game(),
        Question::Rank(table) => table.rank(),
        Question::Deal(deal) => deal.puzzle(),
        Question::Lab(lab) => lab.run(),
        Question::Search(search) => search.best_rule(),
        Question::Why(why) => why.explain(),
    }
}
