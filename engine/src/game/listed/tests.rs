//! Boards of lines and edges against plain definitions and known figures.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use crate::game::testing::{any_listed_problem, naive_moves, seeded};
use crate::game::{Board, Game, Hole, Jump, Notation, Position, Problem, read_moves, replay};
use crate::{ErrorKind, bounds, parse_policy};

fn graph(edges: impl IntoIterator<Item = [usize; 2]>) -> Board {
    Board::from_edges("graph", &Vec::from_iter(edges), None).unwrap()
}

fn path(size: usize) -> Board {
    graph((1..size).map(|hole| [hole, hole + 1]))
}

fn cycle(size: usize) -> Board {
    graph((1..=size).map(|hole| [hole, hole % size + 1]))
}

fn star(leaves: usize) -> Board {
    graph((2..=leaves + 1).map(|leaf| [1, leaf]))
}

fn all_pairs(size: usize) -> Vec<[usize; 2]> {
    let from = |one| (one + 1..=size).map(move |other| [one, other]);
    (1..=size).flat_map(from).collect()
}

fn petersen() -> Board {
    let at = |step: usize| step % 5 + 1;
    graph((0..5).flat_map(|n| {
        [
            [at(n), at(n + 1)],
            [at(n), at(n) + 5],
            [at(n) + 5, at(n + 2) + 5],
        ]
    }))
}

fn pentagram() -> Board {
    let line = |n: usize| vec![n + 1, n + 6, (n + 1) % 5 + 6, (n + 2) % 5 + 1];
    Board::from_lines("pentagram", &[0, 1, 2, 3, 4].map(line), None).unwrap()
}

fn torus(side: usize) -> Board {
    let mut lines = Vec::new();
    for own in 0..side {
        let ring = (0..side + 2).map(|step| step % side);
        lines.push(ring.clone().map(|step| own * side + step + 1).collect());
        lines.push(ring.map(|step| step * side + own + 1).collect());
    }
    Board::from_lines("torus", &lines, None).unwrap()
}

fn without_hole(board: &Board, hole: Hole) -> Problem {
    Problem::new(board.clone(), board.complement(Position::only(hole)), None).unwrap()
}

/// The games from `position` that leave one peg.
fn plain_wins(board: &Board, position: Position, known: &mut HashMap<Position, u128>) -> u128 {
    if position.pegs() == 1 {
        return 1;
    }
    if let Some(&wins) = known.get(&position) {
        return wins;
    }
    let after = |jump| plain_wins(board, position.after(jump), known);
    let wins = board.moves(position).map(after).sum();
    known.insert(position, wins);
    wins
}

/// By the hole that begins empty, the wins as the engine counts them, which plain search confirms.
fn wins_by_start(board: &Board) -> Vec<u128> {
    let mut known = HashMap::new();
    let from = |hole| {
        let problem = without_hole(board, hole);
        let wins = crate::enumerate(&problem, &crate::Limits::default())
            .unwrap()
            .wins;
        assert_eq!(wins, plain_wins(board, problem.start(), &mut known));
        wins
    };
    board.holes().map(from).collect()
}

fn orders(size: usize) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new()];
    for item in 0..size {
        let inserted = |order: &Vec<usize>, at| [&order[..at], &[item], &order[at..]].concat();
        let longer = |order| (0..=item).map(move |at| inserted(order, at));
        all = all.iter().flat_map(longer).collect();
    }
    all
}

#[test]
fn paths_and_cycles_can_be_won_just_if_they_are_even_or_of_three() {
    for size in 3..=13 {
        for board in [path(size), cycle(size)] {
            let can_win = wins_by_start(&board).iter().any(|&wins| wins > 0);
            assert_eq!(can_win, size % 2 == 0 || size == 3, "{size}");
        }
    }
}

#[test]
fn of_the_112_connected_graphs_of_six_107_can_be_won_and_103_from_every_start() {
    let pairs = all_pairs(6);
    let orders = orders(6);
    let mut is_met = vec![false; 1 << pairs.len()];
    let mut counts = [0; 3];
    for chosen in 1..is_met.len() {
        if is_met[chosen] {
            continue;
        }
        let bits = (0..pairs.len()).filter(|bit| chosen >> bit & 1 == 1);
        let edges: Vec<[usize; 2]> = bits.map(|bit| pairs[bit]).collect();
        for order in &orders {
            let bit = |edge: &[usize; 2]| {
                let mut image = edge.map(|hole| order[hole - 1] + 1);
                image.sort_unstable();
                1 << pairs.binary_search(&image).unwrap()
            };
            is_met[edges.iter().map(bit).sum::<usize>()] = true;
        }
        let is_connected = |board: &Board| {
            let is_reached = |hole| board.steps().between(Hole::at(0), hole) < 6;
            board.size() == 6 && board.holes().all(is_reached)
        };
        if let Some(board) = Board::from_edges("g", &edges, None)
            .ok()
            .filter(is_connected)
        {
            let wins = wins_by_start(&board);
            counts[0] += 1;
            counts[1] += usize::from(wins.iter().any(|&wins| wins > 0));
            counts[2] += usize::from(wins.iter().all(|&wins| wins > 0));
        }
    }
    assert_eq!(counts, [112, 107, 103]);
}

#[test]
fn the_pentagram_has_84_wins_from_each_start() {
    assert_eq!(wins_by_start(&pentagram()), [84; 10]);
}

#[test]
fn jumps_have_a_fixed_order_and_count_once() {
    let jumps = |board: Board| Vec::from_iter(board.jumps().iter().map(Jump::to_string)).join(" ");
    let lines = [vec![4, 3, 2, 1], vec![2, 3, 4], vec![5, 2, 1]];
    let board = Board::from_lines("b", &lines, None).unwrap();
    assert_eq!(jumps(board), "1->3 3->1 1->5 5->1 2->4 4->2");
    let ring = Board::from_lines("b", &[vec![1, 2, 3, 4, 1, 2]], None).unwrap();
    assert!(ring.has_shape_of(&graph([[1, 2], [2, 1], [3, 2], [3, 4], [4, 1]])));
    assert!(!ring.has_shape_of(&path(4)));
    let expected = "2->1->4 4->1->2 1->2->3 3->2->1 2->3->4 4->3->2 1->4->3 3->4->1";
    assert_eq!(jumps(ring), expected);
}

#[test]
fn a_bad_listing_is_refused_with_its_fault() {
    let lines = |lines: &[&[usize]]| {
        let lines: Vec<Vec<usize>> = lines.iter().map(|line| line.to_vec()).collect();
        Board::from_lines("b", &lines, None)
    };
    let edges = |edges: &[[usize; 2]]| Board::from_edges("b", edges, None);
    let placed = |places: &[[f64; 2]]| Board::from_edges("b", &[[1, 2], [2, 3]], Some(places));
    let cases = [
        (lines(&[]), "has 0 lines"),
        (
            lines(&[&[1, 2, 3], &[]]),
            "line 2 of the board names no hole",
        ),
        (lines(&[&[1, 2, 3, 1]]), "repeats hole 1"),
        (lines(&[&[1, 2, 1, 2]]), "repeats hole 1"),
        (lines(&[&[1, 2, 3, 2, 1, 2]]), "repeats hole 2"),
        (lines(&[&[0, 1, 2]]), "names hole 0"),
        (lines(&[&[1, 2, 129]]), "names hole 129"),
        (lines(&[&[1, 2, 4]]), "none names hole 3"),
        (lines(&[&[1, 2], &[2, 3]]), "no line has three holes"),
        (
            edges(&[[1, 2], [2, 2]]),
            "edge 2 of the board joins hole 2 to",
        ),
        (edges(&all_pairs(14)), "too many jumps"),
        (edges(&[[1, 2]; bounds::LISTS + 1]), "has 2001 edges"),
        (placed(&[[0.0, 0.0]]), "3 holes, but `places` has 1"),
        (placed(&[[0.0, 0.0], [f64::NAN, 0.0], [2.0, 0.0]]), "hole 2"),
        (placed(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0]]), "2 and 3"),
        (placed(&[[0.0; 2]; 3]), "the same place"),
    ];
    for (board, expected) in cases {
        let error = board.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.message().contains(expected), "{error}");
    }
}

fn assert_is_group_of_symmetries(board: &Board) {
    let all = board.symmetries();
    let members: BTreeSet<&[Hole]> = all.iter().map(|one| one.images()).collect();
    assert_eq!(members.len(), all.len());
    assert!(board.holes().all(|hole| all[0].of_hole(hole) == hole));
    for one in all {
        let images: BTreeSet<Jump> = board
            .jumps()
            .iter()
            .map(|&jump| one.of_jump(jump))
            .collect();
        assert_eq!(images, board.jumps().iter().copied().collect());
        for other in all {
            let product = board.holes().map(|hole| other.of_hole(one.of_hole(hole)));
            assert!(members.contains(&product.collect::<Vec<_>>()[..]));
        }
    }
}

#[test]
fn small_groups_are_whole_and_huge_ones_are_cut_to_a_subgroup() {
    for (board, size) in [(petersen(), 120), (torus(4), 128), (cycle(9), 18)] {
        assert_eq!(board.symmetries().len(), size);
        assert_is_group_of_symmetries(&board);
    }
    let huge = [
        (star(45), 2),
        (graph(all_pairs(13)), 1),
        (cycle(128), 1),
        (torus(11), 1),
    ];
    for (board, distinct) in huge {
        assert!((2..=bounds::SYMMETRIES).contains(&board.symmetries().len()));
        assert_is_group_of_symmetries(&board);
        assert_eq!(board.starts("distinct").unwrap().len(), distinct);
    }
}

#[test]
fn the_english_board_as_lines_has_the_same_sets_of_holes() {
    let english = Board::named("english").unwrap();
    let line = |jump: &Jump| [jump.from, jump.over, jump.to].map(Hole::number).to_vec();
    let lines: Vec<Vec<usize>> = english.jumps().iter().map(line).collect();
    let listed = Board::from_lines("listed", &lines, None).unwrap();
    let sets = |board: &Board| {
        let distinct = board.starts("distinct").unwrap();
        (board.centre(), board.corners(), board.interior(), distinct)
    };
    assert_eq!(sets(&listed), sets(&english));
    assert_eq!(cycle(5).centre(), None);
}

#[test]
fn what_needs_a_lattice_is_refused_by_name() {
    let problem = without_hole(&pentagram(), Hole::at(0));
    let policy = |text| parse_policy(text, &problem).map(drop);
    let moves = |text, notation| read_moves(&problem, text, notation).map(drop);
    let cases = [
        (policy("minimize(spread)"), "`spread`"),
        (policy("maximize(into(row(1)))"), "`row`"),
        (policy("maximize(count(column(a)))"), "`column`"),
        (moves("7 left", None), "a direction"),
        (moves("7-1", Some(Notation::Slanted)), "slanted"),
    ];
    for (result, name) in cases {
        let error = result.unwrap_err().to_string();
        assert!(
            error.contains(&format!("{name} needs a lattice")),
            "{error}"
        );
    }
}

#[test]
fn a_jump_that_could_be_two_needs_three_holes() {
    let problem = without_hole(&cycle(4), Hole::at(2));
    let error = replay(&problem, "1->3").unwrap_err().to_string();
    assert!(error.contains("1->2->3 or 1->4->3"), "{error}");
    for text in [
        "1->4->3",
        "1-4-3",
        "1 over 4 to 3",
        "1 to 3 over 4",
        "1 4 3",
    ] {
        assert_eq!(replay(&problem, text).unwrap().end.to_string(), "2, 3");
    }
    // Only one of the two jumps from 2 to 4 is legal by then.
    let game = replay(&problem, "1->4->3, 2->4").unwrap();
    assert_eq!(game.moves[1].to_string(), "2->3->4");
    assert_eq!(problem.board().chains_by_name(&game), "1-(4)-3, 2-(3)-4");
    let error = replay(&without_hole(&star(3), Hole::at(1)), "3-1-4").unwrap_err();
    assert!(error.message().contains("hole 4 is not empty"), "{error}");
}

#[test]
fn the_longest_game_of_any_board_is_read_to_its_end() {
    let problem = without_hole(&path(128), Hole::at(1));
    let mut moves = vec!["4->2".to_string(), "1->3".to_string()];
    for from in (6..=128).step_by(2) {
        moves.push(format!("{from}->{}", from - 2));
    }
    for from in (3..=125).step_by(2) {
        moves.push(format!("{from}->{}", from + 2));
    }
    assert!(replay(&problem, &moves.join(", ")).unwrap().is_won);
}

#[test]
fn a_position_is_drawn_under_the_numbers_of_its_holes() {
    let problem = without_hole(&path(4), Hole::at(2));
    let (board, start) = (problem.board(), problem.start());
    assert_eq!(board.draw(start), "1 2 3 4\no o . o\n");
    let jump = board.jumps()[0];
    let drawing = board.draw_numbered(start.after(jump), Some(jump));
    assert_eq!(drawing, " 1   2   3   4\n .   .   o*  o\n");
}

#[test]
fn a_path_is_laid_out_straight_and_given_places_keep_their_shape() {
    let board = path(40);
    for hole in board.holes() {
        let (right, down) = board.centre_on_paper(hole);
        assert!((right - hole.index() as f64).abs() < 1e-6 && down < 1e-6);
    }
    let places = [[10.0, -4.0], [12.0, -4.0], [12.0, 2.0]];
    let board = Board::from_edges("b", &[[1, 2], [2, 3]], Some(&places)).unwrap();
    let drawn: Vec<_> = board
        .holes()
        .map(|hole| board.centre_on_paper(hole))
        .collect();
    assert_eq!(drawn, [(0.0, 0.0), (1.0, 0.0), (1.0, 3.0)]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn moves_are_those_of_the_listing(problem in any_listed_problem(12)) {
        let (board, position) = (problem.board(), problem.start());
        let mut moves: Vec<Jump> = board.moves(position).collect();
        moves.sort();
        prop_assert_eq!(moves, naive_moves(board, position));
    }

    #[test]
    fn the_symmetries_are_all_the_orders_that_keep_the_rules(problem in any_listed_problem(6)) {
        let board = problem.board();
        let keeps = |order: &Vec<usize>| {
            let image = |hole: Hole| Hole::at(order[hole.index()]);
            let holes = |jump: &Jump| [jump.from, jump.over, jump.to];
            let jumps = || board.jumps().iter().map(holes);
            let keeps_neighbours = |hole| {
                board.neighbours(image(hole)) == board.neighbours(hole).holes().map(image).collect()
            };
            board.holes().all(keeps_neighbours)
                && jumps().all(|jump| jumps().any(|other| other == jump.map(image)))
        };
        let all: Vec<Vec<usize>> = orders(board.size()).into_iter().filter(keeps).collect();
        assert_is_group_of_symmetries(board);
        prop_assert!(all.len() > bounds::SYMMETRIES || board.symmetries().len() == all.len());
        for hole in board.holes() {
            let orbit = all.iter().map(|order| Hole::at(order[hole.index()]));
            prop_assert_eq!(board.orbit(hole), orbit.collect());
        }
    }

    #[test]
    fn a_printed_game_reads_back(problem in any_listed_problem(12), choice in 0..100_usize) {
        let board = problem.board();
        let mut position = problem.start();
        let mut moves = Vec::new();
        while let Some(jump) = board.moves(position).take(choice + 1).last() {
            position = position.after(jump);
            moves.push(jump);
        }
        let game = Game::new(&problem, moves);
        let jumps: Vec<String> = game.moves.iter().map(Jump::to_string).collect();
        for text in [jumps.join(", "), jumps.join(" "), board.chains_by_name(&game)] {
            prop_assert_eq!(&replay(&problem, &text).unwrap(), &game, "{}", text);
        }
    }

    #[test]
    fn a_layout_keeps_the_holes_apart_and_the_picture_small(problem in any_listed_problem(10)) {
        let board = problem.board();
        for hole in board.holes() {
            let (right, down) = board.centre_on_paper(hole);
            let room = 0.0..=2.0 * board.size() as f64;
            prop_assert!(room.contains(&right) && room.contains(&down));
            for other in board.holes().take(hole.index()) {
                let (other_right, other_down) = board.centre_on_paper(other);
                prop_assert!((right - other_right).hypot(down - other_down) > 0.999);
            }
        }
    }
}
