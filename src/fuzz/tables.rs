//! The CSV files that charts are drawn from, and the boards and starts that are chosen in them.

use peglab_engine::error::Source;
use proptest::prelude::*;

use crate::damage::{check, damaged, seeded};
use crate::render::Context;
use crate::render::charts::draw;
use crate::table;
use crate::tasks::catalog;

const TABLES: &[(&str, &str)] = &[
    (
        "summary.csv",
        "board,start,goal,policy,spec,games,wins,exact_win_rate,mean_pegs,mean_pegs_high,exact_mean_pegs,param_at,param_2\n\
         t,5,any,a,a,9,1,0.5,2,3,2,1,\nt,5,any,a,a,9,0,0,2,3,2,2,\nt,5,any,b,b,9,1,,2,3,,1,1\nt,5,any,b,b,9,1,,2,3,,2,2\nt,5,any,b,b,9,1,,2,3,,2,2",
    ),
    (
        "distribution.csv",
        "board,start,goal,policy,spec,pegs_left,count,exact_probability\nt,5,any,a,a,1,0,1e-9\nt,5,any,a,a,2,7,0.9",
    ),
    (
        "convergence.csv",
        "board,start,goal,policy,spec,games,wins,exact_win_rate\nt,5,any,a,a,1,0,0.1\nt,5,any,a,a,20,3,0.1",
    ),
    (
        "moves.csv",
        "board,start,goal,move,positions,positions_up_to_symmetry,winnable_positions\nt,5,any,0,1,1,0\nt,5,any,1,20,9,0",
    ),
    (
        "finishes.csv",
        "board,start,goal,hole,wins\nline3,1,any,1,1\nline3,1,any,2,0",
    ),
    (
        "by-move.csv",
        "board,start,goal,spec,move,still_winnable,thrown_away\nt,5,any,a,0,1,0\nt,5,any,a,1,0.5,0.5",
    ),
    (
        "learning.csv",
        "board,start,goal,learner,games_played,mean_pegs,mean_pegs_low,mean_pegs_high,win_rate\nt,5,any,a,0,4,3,5,0\nt,5,any,a,9,2,,,1",
    ),
    (
        "tuning.csv",
        "board,start,goal,rank,spec,score,is_tuned_on,win_rate,mean_pegs,is_exact\n\
         t,1,any,1,a,0.5,true,0.5,2,true\nt,2,any,1,a,0.5,false,0,3,false",
    ),
    (
        "set.csv",
        "board,start,goal,policy,spec,grade,puzzles,mean_win_rate,mean_pegs,ceiling,is_exact\n\
         t,all,any,a,a,,3,0.5,2,1,true\nt,all,any,a,a,1,1,0,2,,false",
    ),
    (
        "walks.csv",
        "board,start,goal,policy,spec,seed,quantity,walks,width,estimate,low,high,is_exact,is_reliable,exact\n\
         t,5,any,a,a,0,win_rate,1,8,2e-8,,,false,false,3e-8\n\
         t,5,any,a,a,0,win_rate,20,8,3e-8,1e-8,4e-8,false,true,3e-8",
    ),
];

const BOARDS_AND_STARTS: &[&str] = &["triangle", "3x4", "1, 5", "a2+b3", "distinct", "all"];

const STARTS: &str =
    "board,start,goal,hole,wins\ntriangle5,1,any,1,1\ntriangle5,2+5,any,1,0\n3x4,5,any,2,1";

/// The name of a file, and its text.
fn damaged_table() -> impl Strategy<Value = (&'static str, String)> {
    prop::sample::select(TABLES).prop_flat_map(|(name, text)| (Just(name), damaged(&[text])))
}

fn check_table(file: &'static str, text: String, context: &Context) {
    let schema = catalog::schemas()
        .find(|schema| schema.file == file)
        .unwrap();
    check("", |_| {
        let name = file.to_string();
        let tables = [(file, table::parse(schema, Source { name, text })?)];
        draw(&catalog::designs(), &tables.into(), context)
    });
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn tables((name, text) in damaged_table()) {
        check_table(name, text, &Context::default());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn chosen_boards_and_starts(text in damaged(BOARDS_AND_STARTS)) {
        let mut contexts: [Context; 2] = Default::default();
        contexts[0].only_boards.push(text.clone());
        contexts[1].only_starts.push(text);
        for context in contexts {
            check_table("finishes.csv", STARTS.to_string(), &context);
        }
    }
}
