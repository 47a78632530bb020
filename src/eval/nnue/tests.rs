//! Tests of inference and of the file format.

use std::sync::Arc;

use fearless_simd::{Level, Simd};
use rand::RngExt;

use super::format::NetworkError;
use super::*;
use crate::chess::Piece;
use crate::chess::testing::{position, random_game, random_plies};
use crate::score::Ply;
use crate::util::random::random_for;

const LARGE: Architecture = Architecture {
    width: 384,
    king_buckets: 8,
    has_attacks: true,
    has_pawn_states: true,
    has_gate: true,
    outputs: 8,
};

fn random_network(architecture: Architecture) -> Network {
    let mut random = random_for(1, 1);
    let mut network = Network::zeroed(architecture, crate::eval::classical::WIN_MODEL);
    for (rows, limit) in [
        (&mut network.pieces, 60),
        (&mut network.bias, 100),
        (&mut network.outputs, 128),
        (&mut network.gate, 8 * i16::from(architecture.has_gate)),
    ] {
        rows.tiles_mut()
            .iter_mut()
            .for_each(|tile| tile.0.fill_with(|| random.random_range(-limit..=limit)));
    }
    for rows in [&mut network.attacks, &mut network.pawns] {
        rows.tiles_mut().iter_mut().for_each(|tile| tile.0.fill_with(|| random.random()));
    }
    network.output_biases.fill_with(|| random.random_range(-9999..9999));
    network
}

fn available_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_sse4_2().map(Simd::level).into_iter().chain(best.as_avx2().map(Simd::level)),
    );
    levels
}

#[test]
fn incremental_updates_at_every_level_equal_the_plain_reference() {
    let network = Arc::new(random_network(LARGE));
    let (mut castlings, mut promotions, mut en_passants, mut crossings) = (0, 0, 0, 0);
    for game in (0..16).map(random_game) {
        let mut lines: Vec<_> = available_levels()
            .into_iter()
            .map(|level| (level, Accumulators::new(network.clone())))
            .collect();
        let (mut position, mut ply) = (game.start().clone(), Ply::LAST);
        for (number, &mv) in game.moves().iter().enumerate() {
            if ply == Ply::LAST {
                ply = Ply::ROOT;
                lines.iter_mut().for_each(|(level, line)| line.set_root(*level, &position));
            }
            let (next, us) = (position.after(mv), position.side_to_move());
            let passed = (!position.in_check()).then(|| position.after_null_move());
            for (level, line) in &mut lines {
                // Gaps between evaluations leave several updates to be caught up at once.
                for (step, child) in [(None, passed.as_ref()), (Some(mv), Some(&next))] {
                    line.follow(ply, &position, step);
                    if let Some(child) = child.filter(|_| number % 7 > 3) {
                        assert_eq!(
                            line.evaluate(*level, child, ply.next()),
                            network.evaluate_without(child, None),
                            "{level:?}"
                        );
                    }
                }
            }
            castlings += u32::from(mv.is_castling());
            promotions += u32::from(mv.promotion().is_some());
            en_passants += u32::from(mv.is_en_passant());
            crossings += u32::from(
                network.viewpoint(position.board(), us) != network.viewpoint(next.board(), us),
            );
            (position, ply) = (next, ply.next());
        }
    }
    assert!(castlings > 0 && promotions > 0 && en_passants > 0 && crossings > 0);
}

#[test]
fn any_network_is_blind_to_colour_and_wing() {
    let network = random_network(LARGE);
    for (position, _) in random_plies(4) {
        let (us, mut turned) = (position.side_to_move(), Board::default());
        for (square, piece) in position.pieces() {
            turned.put(
                Piece::new(!piece.color, piece.kind),
                square.relative_to(Color::Black).mirrored_if(true),
            );
        }
        assert_eq!(
            network.evaluate_board(&turned, !us),
            network.evaluate_board(position.board(), us),
            "{position:?}"
        );
    }
}

#[test]
fn the_built_in_network_is_blind_to_colour_and_wing_and_likes_material() {
    let network = Network::embedded().unwrap();
    let score = |fen| network.evaluate_without(&position(fen), None);
    let extra_rook = score("6k1/5ppp/8/8/8/8/5PPP/R5K1 w");
    assert_eq!(extra_rook, score("r5k1/5ppp/8/8/8/8/5PPP/6K1 b"));
    assert_eq!(extra_rook, score("1k6/ppp5/8/8/8/8/PPP5/1K5R w"));
    assert!(extra_rook > Score(300));
}

#[test]
fn a_network_survives_its_file_and_each_kind_of_damage_is_named() {
    let network = random_network(LARGE);
    let bytes = network.to_bytes();
    assert_eq!(Network::from_bytes(&bytes).as_ref(), Ok(&network));
    let with_byte = |at: usize, value| {
        Network::from_bytes(&[&bytes[..at], &[value], &bytes[at + 1..]].concat())
    };
    assert_eq!(with_byte(0, b'X'), Err(NetworkError::Foreign));
    assert_eq!(with_byte(4, 4), Err(NetworkError::Version(4)));
    assert_eq!(with_byte(10, 0), Err(ShapeError::Outputs(0).into()));
    assert_eq!(with_byte(12, 0x80), Err(NetworkError::Inputs));
    assert_eq!(with_byte(5001, 0x55), Err(NetworkError::Checksum));
    assert_eq!(Network::from_bytes(&bytes[..bytes.len() - 1]), Err(NetworkError::CutShort));
}

#[test]
fn weights_that_could_overflow_are_refused() {
    let changed = |change: fn(&mut Network)| {
        let mut network = random_network(Architecture::PLAIN);
        change(&mut network);
        Network::from_bytes(&network.to_bytes()).unwrap_err()
    };
    assert_eq!(
        changed(|network| network.outputs.row_mut(1)[0].0[7] = 129),
        NetworkError::Overflow("output weights")
    );
    assert_eq!(
        changed(|network| network.outputs.tiles_mut().iter_mut().for_each(|tile| tile.0.fill(100))),
        NetworkError::Overflow("output weights")
    );
    assert_eq!(
        changed(|network| {
            network.architecture.has_gate = true;
            network.gate.row_mut(1)[0].0[7] = -129;
        }),
        NetworkError::Overflow("gate")
    );
    assert_eq!(
        changed(|network| network.pieces.row_mut(9)[0].0[7] = -700),
        NetworkError::Overflow("first layer")
    );
    assert_eq!(
        changed(|network| network.win_model.spreads[0] = f32::NAN),
        NetworkError::Overflow("win model")
    );
}

/// A file that is given by its few bytes that are not zero.
fn sparse_file(length: usize, parts: &[(usize, &[u8])]) -> Network {
    let mut bytes = vec![0; length];
    for &(at, part) in parts {
        bytes[at..at + part.len()].copy_from_slice(part);
    }
    Network::from_bytes(&bytes).unwrap()
}

const WIN_MODEL: &[u8] = b"\x00\x00\xC8\x42\x00\x00\xDC\x42\x00\x00\xF0\x42\x00\x00\x48\x42\x00\x00\x70\x42\x00\x00\x8C\x42";

/// Its one neuron sees a rook of the mover's on a1.
#[test]
fn a_network_of_format_version_1_still_loads() {
    let network = sparse_file(
        394796,
        &[
            (0, b"CPNN\x01\x00\x00\x03\x00\x01\x01\x00"),
            (12, WIN_MODEL),
            (196644, b"\xFF"),
            (393764, b"\x40"),
            (394788, b"\xE0\x1F"),
            (394792, b"\x43\x66\x02\xA6"),
        ],
    );
    let score = |fen| network.evaluate_without(&position(fen), None);
    assert_eq!(
        [score("4k3/8/8/8/8/8/8/R3K3 w"), score("4k3/8/8/8/8/8/8/R3K3 b")],
        [Score(300), Score(100)]
    );
    assert_eq!(network.win_model.curve(46), (110.0, 60.0));
}

/// One neuron sees that rook, and another a loose enemy rook that a rook attacks near a8.
#[test]
fn a_network_of_format_version_2_still_loads() {
    let network = sparse_file(
        910642,
        &[
            (0, b"CPNN\x02\x00\x00\x06\x80\x00\x02\x00\x01\x00"),
            (14, WIN_MODEL),
            (98342, b"\xFF"),
            (393510, b"\x40\x00\x40"),
            (394022, b"\xE0\x1F"),
            (484143, b"\x7F"),
            (910638, b"\x04\x9D\x22\xC1"),
        ],
    );
    let shape = Architecture {
        width: 128,
        king_buckets: 2,
        has_attacks: true,
        outputs: 2,
        ..Architecture::PLAIN
    };
    let score = |fen| network.evaluate_without(&position(fen), None).0;
    assert_eq!(network.architecture, shape);
    assert_eq!(["4k3/8/8/8/8/8/8/R3K3 w", "r3k3/8/8/8/8/8/8/R3K3 w"].map(score), [300, 349]);
    assert_eq!(score("4k3/8/8/8/8/4K3/8/R7 w"), 100, "the other king bucket");
}

/// Version 2's file, with an experience of 1,000 after the win model.
#[test]
fn a_network_of_format_version_3_still_loads() {
    let network = sparse_file(
        910650,
        &[
            (0, b"CPNN\x03\x00\x00\x06\x80\x00\x02\x00\x01\x00"),
            (14, WIN_MODEL),
            (38, b"\xE8\x03"),
            (98350, b"\xFF"),
            (393518, b"\x40\x00\x40"),
            (394030, b"\xE0\x1F"),
            (484151, b"\x7F"),
            (910646, b"\x50\xD1\x9D\x8B"),
        ],
    );
    assert_eq!(network.evaluate_without(&position("4k3/8/8/8/8/8/8/R3K3 w"), None), Score(300));
    assert_eq!(network.experience, 1000);
}

/// Its first neuron is always on. The second closes the gate by a sixteenth, or by a quarter if the
/// mover has an isolated passed pawn on a2.
#[test]
fn a_network_of_format_version_3_with_pawn_states_and_a_gate_still_loads() {
    let network = sparse_file(
        853302,
        &[
            (0, b"CPNN\x03\x00\x00\x03\x80\x00\x01\x00\x06\x00"),
            (14, WIN_MODEL),
            (196654, b"\xFF\x00\x80"),
            (196910, b"\x40"),
            (558899, b"\x7F"),
            (852788, b"\xE0\xFF"),
            (853298, b"\xAC\x7E\x21\x1B"),
        ],
    );
    let score = |fen| network.evaluate_without(&position(fen), None).0;
    assert_eq!(["4k3/8/8/8/8/8/P7/4K3 w", "4k3/p7/8/8/8/8/P7/4K3 w"].map(score), [112, 175]);
}

#[test]
fn the_gate_scales_a_score_by_a_quarter_at_least_and_nine_quarters_at_most() {
    let network = Network::zeroed(Architecture::PLAIN, crate::eval::classical::WIN_MODEL);
    let output = -255 * 255 * i32::from(OUTPUT_ONE);
    let scores =
        [i32::MIN, 0, i32::MAX].map(|gate| network.score(0, WeightedSums { output, gate }).0);
    assert_eq!(scores, [-50, -200, -450]);
}
