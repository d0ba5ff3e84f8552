use proptest::prelude::*;
use safetensors::Dtype;

use super::tensor::{find, from_half};
use super::*;
use crate::damage;
use crate::game::testing::seeded;
use crate::game::{Position, Problem};
use crate::learn::mlp::Workspace;
use crate::limits::Limits;
use crate::policy::Policy;

type Entries = Vec<(&'static str, Tensor)>;
type Shaped = (&'static str, &'static [usize]);

fn open(board: &str, metadata: &[(&str, &str)], tensors: Entries) -> Result<Model> {
    Model::from_bytes(
        &file(metadata, tensors),
        &Board::named(board)?,
        Claim::Nothing,
    )
}

fn file(metadata: &[(&str, &str)], tensors: Entries) -> Vec<u8> {
    let mut contents = Contents {
        metadata: BTreeMap::new(),
        tensors: Tensors::new(),
    };
    contents.set("note", "keys that mean nothing to us are ignored");
    for (key, value) in metadata {
        contents.set(key, value);
    }
    for (name, tensor) in tensors {
        contents.tensors.insert(name.to_string(), tensor);
    }
    contents.serialize().unwrap()
}

fn ones(shape: &[usize]) -> Tensor {
    Tensor::of_floats(shape, &vec![1.0; shape.iter().product()])
}

fn table(keys: &[u64]) -> Entries {
    let signed = Tensor {
        dtype: Dtype::I64,
        ..Tensor::of_words(&[keys.len()], keys.iter().copied())
    };
    vec![("positions", signed), ("values", ones(&[keys.len()]))]
}

#[test]
fn pytorch_layers_are_transposed_and_taken_in_the_order_of_their_numbers() {
    let first = [1.0, 2.0, 3.0, -4.0, 5.0, -6.0];
    let tensors = vec![
        ("net.0.weight", Tensor::of_floats(&[2, 3], &first)),
        ("net.0.bias", Tensor::of_floats(&[2], &[0.5, 1.0])),
        (
            "net.2.weight",
            Tensor::of_floats(&[2, 2], &[1.0, 2.0, 0.0, -1.0]),
        ),
        ("net.10.weight", Tensor::of_floats(&[1, 2], &[-2.0, 7.0])),
        ("net.10.bias", ones(&[1])),
    ];
    let model = open(
        "line3",
        &[("format", "pt"), ("activation", "ReLU")],
        tensors,
    )
    .unwrap();
    let ValueFunction::Network(mlp) = &model.function else {
        panic!("not a network")
    };
    // Holes 1 and 2 give (3.5, 2), then (7.5, 0), then -2 * 7.5 + 1.
    let value = mlp.forward(Position::from_bits(0b011), &mut Workspace::default());
    assert_eq!(value, -14.0);
}

/// The value of pegs in holes 1 and 2, to a network whose hidden units then have the sums 2 and -1.
fn value_with(metadata: &[(&str, &str)], claim: Claim) -> Result<f32> {
    let hidden = [1.5, 0.5, 9.0, 1.0, -2.0, 9.0];
    let tensors = vec![
        ("layer0.weight", Tensor::of_floats(&[2, 3], &hidden)),
        ("layer1.weight", Tensor::of_floats(&[1, 2], &[1.0, 3.0])),
    ];
    let board = Board::named("line3")?;
    let model = Model::from_bytes(&file(metadata, tensors), &board, claim)?;
    let saved = Model::from_bytes(&model.to_bytes()?, &board, Claim::Nothing)?;
    let ValueFunction::Network(mlp) = &saved.function else {
        panic!("not a network")
    };
    Ok(mlp.forward(Position::from_bits(0b011), &mut Workspace::default()))
}

#[test]
fn a_network_has_the_activation_that_its_file_or_its_policy_states() {
    let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
    let cases = [
        ("relu", 2.0),
        ("tanh", 2_f32.tanh() - 3.0 * 1_f32.tanh()),
        ("sigmoid", sigmoid(2.0) + 3.0 * sigmoid(-1.0)),
        ("none", -1.0),
    ];
    for (name, expected) in cases {
        let metadata = [("activation", name)];
        let stated = Claim::Stated(Activation::parse(name).unwrap());
        for value in [
            value_with(&metadata, Claim::Nothing),
            value_with(&metadata, Claim::Recorded),
            value_with(&metadata, stated),
            value_with(&[], stated),
        ] {
            assert!((value.unwrap() - expected).abs() < 1e-6, "{name}");
        }
    }
    assert_eq!(value_with(&[], Claim::Recorded).unwrap(), 2.0);
}

#[test]
fn an_activation_is_never_guessed() {
    let refuses = |metadata: &[(&str, &str)], claim, words: &str| {
        let error = value_with(metadata, claim).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    };
    refuses(&[], Claim::Nothing, "activation = \"relu\"");
    refuses(&[("learner", "network")], Claim::Nothing, "does not say");
    refuses(&[("activation", "gelu")], Claim::Nothing, "`gelu`");
    let relu = Claim::Stated(Activation::Relu);
    refuses(&[("activation", "tanh")], relu, "the policy says `relu`");
}

#[test]
fn pytorch_layers_with_our_names_are_told_by_their_shapes() {
    let read = |last_shape: &[usize]| {
        let square = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        let tensors = vec![
            ("layer0.weight", Tensor::of_floats(&[3, 3], &square)),
            ("layer1.weight", ones(last_shape)),
        ];
        let model = open("line3", &[("activation", "relu")], tensors).unwrap();
        let ValueFunction::Network(mlp) = &model.function else {
            panic!("not a network")
        };
        let value = mlp.forward(Position::from_bits(0b010), &mut Workspace::default());
        (value, model.states.joins_images)
    };
    assert_eq!(read(&[1, 3]), (1.0, false));
    assert_eq!(read(&[3, 1]), (0.0, true));
}

#[test]
fn a_network_from_elsewhere_sees_positions_as_they_are() {
    // From `..oo.` the moves lead to hole 2 or to hole 5, whose least image is hole 1.
    let problem = Problem::parse("line5", "1+2+5", "5").unwrap();
    let win = |metadata: &[(&str, &str)]| {
        let weights = Tensor::of_floats(&[1, 5], &[0.0, 1.0, 0.0, 0.0, 2.0]);
        let model = open("line5", metadata, vec![("weight", weights)]).unwrap();
        let mirror = &problem.board().symmetries()[1];
        assert_eq!(model.has_symmetry(mirror), !metadata.is_empty());
        let saved =
            Model::from_bytes(&model.to_bytes().unwrap(), problem.board(), Claim::Nothing).unwrap();
        crate::odds(&problem, &saved, &Limits::default())
            .unwrap()
            .win()
    };
    assert_eq!(win(&[]), 1.0);
    assert_eq!(win(&[("symmetry", "least-image")]), 0.0);
}

#[test]
fn least_images_are_for_our_own_layout_and_for_tables_that_hold_no_others() {
    let joins = |metadata, tensors| {
        open("line3", metadata, tensors)
            .unwrap()
            .states
            .joins_images
    };
    assert!(joins(&[], vec![("layer0.weight", ones(&[3, 1]))]));
    assert!(joins(&[], table(&[0b001, 0b011])));
    assert!(!joins(&[], table(&[0b001, 0b110])));
    assert!(!joins(&[("symmetry", "none")], table(&[0b001])));
}

#[test]
fn every_width_of_float_is_read() {
    let cases = [
        (Dtype::F16, vec![0x00, 0xc1]),
        (Dtype::BF16, vec![0x20, 0xc0]),
        (Dtype::F64, (-2.5_f64).to_le_bytes().to_vec()),
    ];
    for (dtype, bytes) in cases {
        let shape = vec![1];
        let tensors = Tensors::from([(
            "x".to_string(),
            Tensor {
                dtype,
                shape,
                bytes,
            },
        )]);
        assert_eq!(
            find(&tensors, "x").unwrap().floats(&[1], "").unwrap(),
            [-2.5]
        );
    }
    assert_eq!(from_half(0x0001), 1.0 / 16_777_216.0);
    assert_eq!(from_half(0x7bff), 65_504.0);
    assert!(!from_half(0x7c00).is_finite());
}

#[test]
fn a_file_that_does_not_fit_is_told_what_is_expected() {
    let refuses = |metadata: &[(&str, &str)], tensors, words: &str| {
        let error = open("line3", metadata, tensors).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    };
    let shaped: [(&[Shaped], &str); 11] = [
        (&[], "no tensors"),
        (
            &[("0.weight", &[1, 4])],
            "`0.weight` has shape [1, 4], and should have [1, 3]",
        ),
        (&[("0.weight", &[2, 3])], "one output"),
        (&[("layer0.weight", &[3, 2])], "should have [3, 1]"),
        (
            &[("0.weight", &[0, 3]), ("2.weight", &[1, 0])],
            "should have [outputs, 3]",
        ),
        (
            &[("0.weight", &[2, 3]), ("2.weight", &[1, 3])],
            "the 2 outputs of `0.weight`",
        ),
        (
            &[("0.weight", &[1, 3]), ("0.bias", &[2])],
            "`0.bias` has shape [2]",
        ),
        (&[("0.bias", &[1])], "no tensor `0.weight`"),
        (&[("1.running_mean", &[3])], "`1.running_mean` is not part"),
        (
            &[("body.weight", &[3, 3]), ("head.weight", &[1, 3])],
            "order of its layers",
        ),
        (
            &[("positions", &[1]), ("values", &[1])],
            "holds F32, and should hold U64",
        ),
    ];
    for (shapes, words) in shaped {
        let tensors = shapes.iter().map(|&(name, shape)| (name, ones(shape)));
        refuses(&[], tensors.collect(), words);
    }
    let not_a_number = Tensor::of_floats(&[3], &[0.0, f32::NAN, 0.0]);
    refuses(&[], vec![("weights", not_a_number)], "NaN");
    refuses(&[], table(&[8]), "beyond the 3 holes");
    refuses(&[], table(&[1, 1]), "holds 1 twice");
    refuses(
        &[("symmetry", "least-image")],
        table(&[4]),
        "least image is 1",
    );
    refuses(
        &[("board", "english")],
        table(&[1]),
        "trained on the board `english`",
    );
    refuses(&[("format", "2")], table(&[1]), "format `2`");
    refuses(&[("checksum", "0")], table(&[1]), "damaged");
}

#[test]
fn a_table_past_64_holes_has_two_words_for_a_position() {
    let board = Board::named("line128").unwrap();
    let positions = Tensor::of_words(&[2, 2], [1, 0, 1, 1 << 63].into_iter());
    let values = Tensor::of_floats(&[2], &[0.25, 0.5]);
    let tensors = vec![("positions", positions), ("values", values)];
    let saved = open("line128", &[], tensors).unwrap().to_bytes().unwrap();
    let model = Model::from_bytes(&saved, &board, Claim::Nothing).unwrap();
    let ValueFunction::Table(read) = model.function else {
        panic!("it is a table");
    };
    let values = ["1", "1+128"].map(|pegs| read[&board.hole_set(pegs).unwrap()]);
    assert_eq!(values, [0.25, 0.5]);

    let error = open("line128", &[], table(&[1])).err().unwrap();
    assert!(error.message().contains("[positions, 2]"), "{error}");
}

#[test]
fn too_many_layers_are_refused() {
    let mut tensors = Tensors::new();
    for layer in 0..=crate::bounds::LAYERS {
        tensors.insert(format!("{layer}.weight"), ones(&[1, 1]));
    }
    let error = network::read(&tensors, &Board::named("line3").unwrap()).err();
    assert!(error.unwrap().to_string().contains("more than 1000 layers"));
}

/// The headers of files that hold 32 bytes of numbers.
const HEADERS: &[&str] = &[
    r#"{"0.weight":{"dtype":"F16","shape":[2,3],"data_offsets":[0,12]},
        "0.bias":{"dtype":"BF16","shape":[2],"data_offsets":[12,16]},
        "2.weight":{"dtype":"F64","shape":[1,2],"data_offsets":[16,32]}}"#,
    r#"{"__metadata__":{"goal":"3","symmetry":"none","drawing":"o o o","lattice":"square"},
        "positions":{"dtype":"U64","shape":[2],"data_offsets":[0,16]},
        "values":{"dtype":"F64","shape":[2],"data_offsets":[16,32]}}"#,
    r#"{"__metadata__":{"format":"1","learner":"genetic","board":"line3"},
        "weights":{"dtype":"F64","shape":[3],"data_offsets":[0,24]},
        "spare":{"dtype":"U8","shape":[8],"data_offsets":[24,32]}}"#,
];

/// Reads a file, and plays its model.
fn play_file(header: &str, words: [u64; 4]) -> Result<f64> {
    let mut bytes = (header.len() as u64).to_le_bytes().to_vec();
    bytes.extend(header.as_bytes());
    bytes.extend(words.into_iter().flat_map(u64::to_le_bytes));
    let problem = Problem::parse("line3", "3", "any")?;
    let model = Model::from_bytes(&bytes, problem.board(), Claim::Recorded)?;
    Ok(crate::odds(&problem, &model, Limits::none())?.win())
}

#[test]
fn the_sample_files_are_sound() {
    for header in HEADERS {
        assert_eq!(play_file(header, [1, 2, 3, 4]).unwrap(), 1.0);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_file_is_played_or_refused(
        header in damage::damaged(HEADERS),
        words in prop::array::uniform4(prop_oneof![0..9u64, any::<u64>()]),
    ) {
        damage::check("", |_| play_file(&header, words));
    }
}

#[test]
fn tables_of_patterns_sum_an_entry_for_each_image_and_must_fit_their_windows() {
    // One shape of two bits, on holes 1 and 2 and on holes 3 and 2.
    let tensors = |first_set: u64, shape: &[usize]| {
        let words = [first_set, 0, 0b010, 0, 0b100, 0, 0b010, 0];
        let entries = Tensor {
            dtype: Dtype::I8,
            shape: shape.to_vec(),
            bytes: vec![0, 1, 2, 3, 10, 20, 30, (-40i8).cast_unsigned()],
        };
        let windows = Tensor::of_words(&[1, 2, 2, 2], words.into_iter());
        vec![("windows", windows), ("entries", entries)]
    };
    let model = open("line3", &[], tensors(0b001, &[2, 1, 4])).unwrap();
    let ValueFunction::Patterns(tables) = &model.function else {
        panic!("another kind of model")
    };
    assert_eq!(tables.sum(Position::from_bits(0b001)), 1);
    assert_eq!(tables.sum(Position::from_bits(0b011)), -40 + 30);

    let board = Board::named("line3").unwrap();
    let has_all_symmetries =
        |model: &Model| board.symmetries().iter().all(|one| model.has_symmetry(one));
    assert!(has_all_symmetries(&model));
    let lopsided = open("line3", &[], tensors(0b011, &[2, 1, 4])).unwrap();
    assert!(!has_all_symmetries(&lopsided));

    assert!(open("line3", &[], tensors(0b1000, &[2, 1, 4])).is_err());
    assert!(open("line3", &[], tensors(0b001, &[1, 1, 8])).is_err());
}
