//! Tests of the trainer.

use super::*;
use crate::chess::testing::random_game;
use crate::eval::Evaluator;
use crate::eval::classical::WIN_MODEL;
use crate::eval::nnue::Network;
use crate::notation::pgn::GameResult;
use crate::score::Score;
use crate::training::record::GameRecord;

fn recipe() -> Recipe {
    Recipe {
        epochs: 3,
        batch: 128,
        rate: 0.003,
        decay: 0.01,
        result_weight: 0.1,
        lookahead: 0.0,
        smoothing: 0.0,
        buckets: 2,
        seed: 1,
    }
}

/// Random games, scored by the classical evaluation.
fn games(count: u64) -> impl Iterator<Item = GameRecord> {
    let mut teacher = Evaluator::new(None);
    (0..count).map(random_game).map(move |game| {
        let plies = game.moves().iter().map(|&mv| (mv, Default::default())).collect();
        let record = GameRecord { start: game.start().clone(), plies, result: GameResult::Draw };
        GameRecord {
            plies: record
                .samples()
                .map(|sample| (sample.best_move, teacher.evaluate_afresh(&sample.position)))
                .collect(),
            ..record
        }
    })
}

fn dataset(count: u64) -> Dataset {
    let mut data = Dataset::default();
    games(count).for_each(|game| data.add_game(&game, &recipe()));
    data
}

#[test]
fn an_example_has_the_features_that_the_engine_sees() {
    let network = Network::embedded().unwrap();
    for sample in games(2).collect::<Vec<_>>().iter().flat_map(GameRecord::samples).step_by(5) {
        let [ours, theirs] = Example::new(&sample.position, 0.0).unwrap().features();
        assert_eq!(
            network.evaluate_features([&ours, &theirs]),
            network.evaluate_without(&sample.position, None)
        );
    }
}

#[test]
fn gradients_match_finite_differences() {
    let (data, mut model, mut slopes) = (dataset(1), Model::random(3), Model::zeroed());
    // Larger weights push some neurons against both ends of the clipping.
    model.0.inputs.as_flattened_mut().iter_mut().for_each(|weight| *weight *= 6.0);
    let examples = &data.training[..60];
    gradient::loss(&model, examples, &recipe(), Some(&mut slopes));
    let steep: Vec<_> = slopes
        .values()
        .iter()
        .copied()
        .enumerate()
        .filter(|(_, slope)| slope.abs() > 0.005)
        .collect();
    assert!(steep.len() > 500);
    // The last of them are the output weights and biases.
    for &(index, slope) in steep.iter().step_by(steep.len() / 60).chain(steep.iter().rev().take(4))
    {
        let weight = model.values()[index];
        let [below, above, here] = [-0.002, 0.002, 0.0].map(|nudge| {
            model.values_mut()[index] = weight + nudge;
            gradient::loss(&model, examples, &recipe(), None)
        });
        // A nudge may carry a neuron over its upper clip. The loss has a corner there, so only
        // the difference on the other side is true to the slope.
        let measured = [here - below, above - here].map(|rise| (rise / 0.002) as f32);
        assert!(
            measured.iter().any(|side| (side - slope).abs() < 0.0005 + 0.03 * slope.abs()),
            "weight {index}: {slope} against {measured:?}"
        );
    }
}

#[test]
fn training_learns_and_the_integer_network_agrees_with_it() {
    let (data, mut trainer) = (dataset(40), Trainer::new(recipe(), Model::random(1)));
    while !trainer.is_finished() {
        trainer.run_epoch(&data, 2, |_, _| {});
    }
    assert!(trainer.losses[2].training < trainer.losses[0].training / 3.0, "{:?}", trainer.losses);
    let network = trainer.model.to_network(2, WIN_MODEL);
    assert!(trainer.model.rounding_error(&network, &data) < 8.0);
    assert!(Model::from_network(&network, 2).to_network(2, WIN_MODEL) == network);
    assert_eq!(loss_curve(&trainer.losses).matches("<polyline").count(), 2);
}

#[test]
fn a_target_looks_ahead_to_later_scores_and_the_result() {
    let game = games(1).next().unwrap();
    let scores = [0, 0, 20_000].map(Score);
    let game = GameRecord {
        plies: game.plies.iter().zip(scores).map(|(&(mv, _), score)| (mv, score)).collect(),
        result: GameResult::Win(game.start.side_to_move()),
        ..game
    };
    let targets = |lookahead, result_weight| {
        targets::of_game(&game, &Recipe { lookahead, result_weight, ..recipe() })
    };
    assert_eq!(targets(0.0, 0.0), [0.5, 0.5, 1.0]);
    assert_eq!(targets(0.5, 0.0), [0.625, 0.25, 1.0]);
    assert_eq!(targets(0.5, 0.5), [0.8125, 0.125, 1.0]);
}

#[test]
fn smoothing_spreads_a_weight_to_its_own_piece_on_the_squares_beside_it() {
    let (mut model, pawn_on_a2, knight_on_h8) = (Model::zeroed(), 8, 2 * 64 + 63);
    (model.0.inputs[pawn_on_a2][0], model.0.inputs[knight_on_h8][0]) = (8.0, 16.0);
    smoothing::smooth(&mut model, 0.5);
    let weights = model.0.inputs.iter().map(|row| row[0]).enumerate();
    assert_eq!(
        weights.filter(|&(_, weight)| weight != 0.0).collect::<Vec<_>>(),
        [(8, 6.0), (9, 1.0), (16, 1.0), (183, 2.0), (190, 2.0), (191, 12.0)]
    );
}

#[test]
fn a_resumed_run_ends_exactly_as_an_unbroken_one() {
    let (data, folder) = (dataset(4), tempfile::tempdir().unwrap());
    let (mut unbroken, path) =
        (Trainer::new(recipe(), Model::random(1)), folder.path().join("run"));
    unbroken.run_epoch(&data, 1, |_, _| {});
    unbroken.save(&path).unwrap();
    let mut resumed = Trainer::load(&path).unwrap();
    for trainer in [&mut unbroken, &mut resumed] {
        trainer.run_epoch(&data, 1, |_, _| {});
    }
    assert!(resumed == unbroken);
    let bytes = std::fs::read(&path).unwrap();
    assert!(
        Trainer::from_bytes(&bytes[..bytes.len() - 9])
            .is_err_and(|cause| cause.contains("cut short"))
    );
}

/// A file of format version 1, given by its few bytes that are not zero.
#[test]
fn a_checkpoint_of_format_version_1_still_loads() {
    const NUMBERS: usize = 200976;
    let header = concat!(
        "CPCK\x01",
        r#"{"recipe":{"epochs":3,"batch":128,"rate":0.003,"decay":0.01,"result_weight"#,
        r#"":0.1,"buckets":2,"seed":1},"losses":[{"training":0.5,"held_out":0.25}],"steps":7}"#,
        "\n"
    );
    let mut numbers = vec![0.0_f32; 3 * NUMBERS];
    (numbers[768 * 256], numbers[3 * NUMBERS - 16]) = (1.0, 2.0);
    let body = numbers.into_iter().flat_map(f32::to_le_bytes);
    let bytes: Vec<u8> = header.bytes().chain(body).chain(0x71148591_u32.to_le_bytes()).collect();
    let trainer = Trainer::from_bytes(&bytes).unwrap();
    assert_eq!((&trainer.recipe, trainer.steps, trainer.losses[0].held_out), (&recipe(), 7, 0.25));
    assert_eq!((trainer.model.0.bias[0], trainer.moments[1].0.output_biases[0]), (1.0, 2.0));
}
