use peglab_engine::game::{Problem, replay};

use super::*;

#[test]
fn a_game_has_a_board_for_each_chain_and_one_for_the_end() {
    let problem = Problem::parse("triangle", "1", "any").unwrap();
    let game = replay(
        &problem,
        "4->1, 6->4, 1->6, 7->2, 13->4, 2->7, 11->4, 15->13, 12->14, 10->8, 4->13, 14->12",
    )
    .unwrap();
    let picture = Picture::of_game(problem.board(), &game);
    let boards: Vec<&str> = picture.svg().split("<g transform").skip(1).collect();
    assert_eq!(boards.len(), game.chains().count() + 1);
    for (board, chain) in boards.iter().zip(game.chains()) {
        assert_eq!(board.matches("<circle").count(), 15);
        assert_eq!(board.matches("stroke-dasharray").count(), chain.len());
    }
    assert!(picture.svg().contains(">2 pegs left<"));
    assert!(
        picture
            .svg()
            .contains("It ends with 2 pegs, in holes 6, 12")
    );
    assert!(!picture.svg().contains(" id="));
}

#[test]
fn a_game_from_a_larger_board_loses_only_what_does_not_fit() {
    let problem = Problem::parse("english", "centre", "any").unwrap();
    let game = replay(&problem, "29->17").unwrap();
    let picture = Picture::of_game(&Board::named("triangle").unwrap(), &game);
    assert_eq!(picture.svg().matches("<circle").count(), 2 * 15);
}

#[test]
fn a_name_stays_text() {
    let (board, start) = Board::from_drawing("<b a=\"1\">&", "square", "oo.").unwrap();
    let problem = Problem::new(board.clone(), start, None).unwrap();
    let game = replay(&problem, "1->3").unwrap();
    for picture in [
        Picture::of_position(&board, start),
        Picture::of_game(&board, &game),
    ] {
        assert!(picture.svg().contains("&lt;b a=&quot;1&quot;&gt;&amp;"));
        assert!(!picture.svg().contains("<b"));
    }
}

#[cfg(feature = "png")]
#[test]
fn pixels_have_one_size_for_a_board_and_show_its_pegs() {
    const PEG_BLUE: [u8; 3] = [0, 114, 178];
    for name in ["triangle4", "line5", "5x1"] {
        let board = Board::named(name).unwrap();
        let with_pegs = |pegs: usize| {
            let position = board.holes().take(pegs).collect();
            Picture::of_position(&board, position).pixels().unwrap()
        };
        let blue = |pixels: &Pixels| pixels.rgb.chunks(3).filter(|rgb| *rgb == PEG_BLUE).count();
        let none = with_pegs(0);
        let three = with_pegs(3);
        assert_eq!((none.width, none.height), (400, three.height), "{name}");
        assert_eq!(three.rgb.len() as u32, 3 * 400 * three.height, "{name}");
        assert_eq!(blue(&none), 0, "{name}");
        assert!(blue(&three) > 3_000, "{name}");
    }
}

#[test]
fn a_ring_laid_out_in_a_row_is_closed_by_a_track_that_clears_its_holes() {
    let file = "lines = [[1, 2, 3, 4, 1, 2]]\nplaces = [[0, 0], [1, 0], [2, 0], [3, 0]]";
    let source = peglab_engine::error::Source {
        name: "ring".to_string(),
        text: file.to_string(),
    };
    let ring = crate::plan::boards::read_board_text(source, "ring").unwrap();
    let outline = Outline::of(&ring.board);
    let (_, (_, row)) = outline.centres[0];
    let leaves_row = |track: &&Vec<(f64, f64)>| track.iter().any(|(_, y)| (y - row).abs() > 0.5);
    assert_eq!(outline.tracks.len(), 4);
    assert_eq!(outline.tracks.iter().filter(leaves_row).count(), 1);
}
