//! A board without a lattice as text: its holes in order, each under its number.
//!
//! ```text
//! 1 2 3 4 5
//! o o . o .
//! ```

const HOLES_IN_A_ROW: usize = 16;

/// `texts` has one for each hole. If they are just the numbers, those are not said twice.
pub fn rows(texts: &[String]) -> String {
    let numbers: Vec<String> = (1..=texts.len()).map(|n| n.to_string()).collect();
    let widths = numbers.iter().chain(texts).map(String::len);
    let width = widths.max().unwrap_or(1);
    // A mark stands under the last digit, though a space be kept after it.
    let has_margin = texts.iter().any(|text| text.ends_with(' '));
    let margin = if has_margin { " " } else { "" };
    let line = |cells: &[String], margin: &str| {
        let padded = |cell| format!("{:>width$}", format!("{cell}{margin}"));
        let cells: Vec<String> = cells.iter().map(padded).collect();
        cells.join(" ").trim_end().to_string() + "\n"
    };
    let mut rows = Vec::new();
    for (numbers, texts) in (numbers.chunks(HOLES_IN_A_ROW)).zip(texts.chunks(HOLES_IN_A_ROW)) {
        if numbers == texts {
            rows.push(line(numbers, ""));
        } else {
            rows.push(line(numbers, margin) + &line(texts, ""));
        }
    }
    rows.join("\n")
}
