//! Input as people save and type it, and input that must be refused.

use crate::lab::{Lab, assert_has, finish};

#[test]
fn a_name_cannot_reverse_the_text_around_it() {
    const CONTROLS: &str = "\u{202e}\u{202b}\u{2067}\u{200f}\u{61c}";
    let lab = Lab::new();
    lab.write(
        &format!("b{CONTROLS}d.toml"),
        "lattice = 'square'\ndrawing = '.oo'",
    );
    lab.write(
        "e.toml",
        format!(
            "title = 't{CONTROLS}e'\nboard = 'b{CONTROLS}d.toml'\ngames = 10\n\
             [policies]\n'l{CONTROLS}שלום' = 'mcts(2)'"
        ),
    );
    let ran = lab.ok("run e.toml --out o");
    assert_has(&ran.out, &["lשלום", "bd"]);
    assert_has(&ran.err, &["lשלום"]);
    let mut shown = vec![ran.out, ran.err, lab.read("o/report.md")];
    for (name, bytes) in lab.files("o") {
        if name.ends_with(".svg") {
            shown.push(String::from_utf8(bytes).unwrap());
        }
    }
    assert!(shown[3..].iter().any(|chart| chart.contains("lשלום")));
    for text in shown {
        assert!(!text.contains(|c| CONTROLS.contains(c)), "{text}");
    }
    // The data keep the label as it was given.
    assert_has(&lab.read("o/summary.csv"), &[CONTROLS]);
}

#[test]
fn untidy_input_gives_the_same_results_as_clean_input() {
    let lab = Lab::new();
    let clean = "title = \"Café\"\nboard = \"triangle\"\nstart = [1, 5]\ngames = 20000\nseed = 5\npolicies = [\"random\", \"switch(at = 3)\"]\n";
    lab.write("clean.toml", clean);
    lab.ok("run clean.toml --no-charts --out clean");
    let swap = |from: &str, to: &str| clean.replace(from, to).into_bytes();
    let untidy: [Vec<u8>; 12] = [
        swap("\n", "\r\n"),
        format!("\u{feff}{clean}").into(),
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        clean.chars().map(|c| c as u8).collect(),
        swap("board = \"triangle\"", "  BOARD  =  \" Triangle5 \""),
        swap("[1, 5]", "[\"a1\", \" 5\",]"),
        swap("[1, 5]", "\"1, 5,\""),
        swap("20000", "\"20,000\""),
        swap("20000", "\"20K\""),
        swap("20000", "2e4"),
        swap("20000", "20000.0"),
        swap("seed = 5", "Seed = \"5\""),
    ];
    for bytes in untidy {
        lab.write("untidy.toml", bytes);
        lab.ok("run untidy.toml --no-charts --out untidy");
        assert_eq!(lab.tables("untidy"), lab.tables("clean"));
        assert_eq!(lab.read("untidy/report.md"), lab.read("clean/report.md"));
    }
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_fix() {
    let deep = format!("start = {}", "[".repeat(100_000));
    let large = "#".repeat(2 << 20);
    let cases: [(&str, &[&str]); 16] = [
        (
            "[policies]\ngreedy = \"max-next-move\"",
            &[
                "e.toml:2:11",
                "^^^^^^^^^^^^^",
                "did you mean `max-next-moves`",
            ],
        ),
        ("gams = 5", &["e.toml:1:1", "did you mean `games`"]),
        ("games = 5\nGames = 6", &["given twice"]),
        ("games = \"100.000\"", &["ambiguous", "100000"]),
        ("games = 100,000", &["games = \"100,000\""]),
        ("title = “Mine”", &["curly quotes"]),
        (
            "[policies]\ngreedy = max-next-moves",
            &["greedy = \"max-next-moves\""],
        ),
        ("[policies]\na = 'random'\ngames = 5", &["move it above"]),
        ("[policies]\n'=1+1' = 'random'", &["spreadsheet", "formula"]),
        ("start = 16", &["`16`", "1 to 15"]),
        ("start = '5+8'\ngoal = 'start'", &["one empty hole"]),
        (
            "[board]\ndrawing = '''\noo.\nox.\n'''",
            &["e.toml:4:2", "`x`", "set `peg` and `empty`"],
        ),
        ("format = 3", &["later peglab"]),
        ("[train]", &["peglab train e.toml"]),
        (&deep, &["not valid TOML"]),
        (&large, &["too large", "1 MiB"]),
    ];
    let lab = Lab::new();
    for (text, words) in cases {
        lab.write("e.toml", text);
        lab.refuses("run e.toml", words);
    }
}

#[test]
fn a_bad_flag_is_refused_with_its_value_and_what_is_allowed() {
    let lab = Lab::new();
    lab.write("file", "");
    let cases: [(&str, &[&str]); _] = [
        ("run keltsh", &["did you mean `keltch`"]),
        ("run none.toml", &["cannot read `none.toml`"]),
        ("run --board englsh", &["did you mean `english`"]),
        ("run --board 12x11", &["128 holes"]),
        ("run --board english --policy sax", &["15-hole triangle"]),
        ("run --start 0", &["count from 1"]),
        (
            "hint --notation row-column --start '(-2147483648,1)'",
            &["has no hole"],
        ),
        ("run --games -5", &["`-5`", "from 0 to"]),
        ("run --seed 1..1,000", &["ambiguous", "`1..1000`"]),
        ("run --start centre", &["no hole lies at its very centre"]),
        ("run --games 1e16", &["`1e16`"]),
        ("run --games 0 --exact never", &["nothing to do"]),
        ("run --seed 1..1e18", &["10000 rows"]),
        (
            "run --start all --policy 'switch(1..1000)'",
            &["10000 rows"],
        ),
        ("run --policy 'lookahead(99)'", &["from 1 to 16"]),
        ("run --threads 0", &["from 1 to 1024"]),
        ("run --memory 4", &["300M"]),
        ("run --shard 3/2", &["from 1 to 2"]),
        ("run --out file/o", &["cannot write in"]),
        ("explain --policy 'mcts(5)'", &["no exact odds"]),
        ("tune --pegs 1", &["nothing to tune"]),
        ("run --policy greedy", &["is `max-next-moves`"]),
        ("hint --goal all", &["--goal one value"]),
        ("train keltch", &["peglab run keltch"]),
        ("plot .", &["no results"]),
        ("list bords", &["did you mean `boards`"]),
    ];
    for (line, words) in cases {
        lab.refuses(line, words);
    }
    let mut command = lab.command("run");
    command.env("PEGLAB_SIMD", "sse");
    assert_has(&finish(command, 2, "").err, &["`sse`", "off, avx2, avx512"]);
}
