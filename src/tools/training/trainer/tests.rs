//! Tests of the trainer.

use std::path::Path;

use super::model::Strip;
use super::shaping::Shaping;
use super::*;
use crate::chess::GameResult;
use crate::chess::testing::{random_game, random_plies};
use crate::eval::Evaluator;
use crate::eval::classical::WIN_MODEL;
use crate::eval::nnue::{Architecture, AttackList};
use crate::score::{Ply, Score};
use crate::tools::training::datafile::DataWriter;
use crate::tools::training::lesson::Lesson;
use crate::tools::training::record::{GameRecord, Sample};

const SHAPE: Architecture = Architecture {
    width: 128,
    king_buckets: 2,
    has_attacks: true,
    has_pawn_states: true,
    has_gate: true,
    outputs: 2,
};

fn config() -> TrainingConfig {
    TrainingConfig {
        epochs: 3,
        batch: 128,
        rate: 0.003,
        decay: 0.01,
        result_weight: 0.1,
        lookahead: 0.0,
        is_shaped: false,
        smoothing: 0.0,
        detail_decay: 2.0,
        trust: 1.0,
        epsilon: 4e-6,
        seed: 1,
    }
}

fn fresh_trainer() -> Trainer {
    Trainer::new(config(), None, Model::random(SHAPE, 1).unwrap()).unwrap()
}

/// Random games, scored by the classical evaluation.
fn games(count: u64) -> impl Iterator<Item = GameRecord> {
    let mut teacher = Evaluator::new(None);
    (0..count).map(random_game).map(move |game| {
        let plies = game.moves().iter().map(|&mv| (mv, Default::default())).collect();
        let record = GameRecord {
            start: game.start().clone(),
            plies,
            result: GameResult::Draw,
            teacher: None,
        };
        GameRecord {
            plies: record
                .samples()
                .map(|sample| (sample.best_move, teacher.evaluate_afresh(&sample.position)))
                .collect(),
            ..record
        }
    })
}

fn dataset(folder: &Path, count: u64) -> Dataset {
    let (path, mut data) = (folder.join("games"), Dataset::default());
    let writer = DataWriter::append_to(&path).unwrap();
    games(count).for_each(|game| writer.write(&[game]).unwrap());
    data.add_file(&path, |_| {}).unwrap();
    data
}

#[test]
fn an_example_holds_its_position() {
    for (position, _) in random_plies(4) {
        let example = Example::new(&position, 0.0);
        assert_eq!(
            (&example.board(), example.side_to_move()),
            (position.board(), position.side_to_move())
        );
    }
}

#[test]
fn small_shards_give_every_position_once_and_a_changed_file_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let data = dataset(folder.path(), 70);
    let mut space = fresh_trainer().workspace(&data, 3).unwrap();
    let (runs, mut found) = ([&data.training[..], &data.held_out].concat(), Vec::new());
    for shard in dataset::shards(&runs, 100) {
        found.extend(
            space
                .unpack(shard, &config())
                .unwrap()
                .0
                .iter()
                .map(|example| example.target.to_bits()),
        );
    }
    let mut expected = Vec::new();
    games(70).for_each(|game| {
        expected.extend(Example::of_game(&game, &config()).map(|example| example.target.to_bits()))
    });
    found.sort_unstable();
    expected.sort_unstable();
    assert!(found == expected && (data.training.len(), data.held_out.len()) == (3, 2));
    std::fs::write(folder.path().join("games"), "").unwrap();
    assert!(space.unpack(&data.training, &config()).is_err());
}

#[test]
fn a_game_is_held_out_with_the_lines_that_were_taken_back_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut data) = (folder.path().join("games"), Dataset::default());
    let writer = DataWriter::append_to(&path).unwrap();
    let with_lines = |game: GameRecord| {
        let line = GameRecord { plies: game.plies[..4].to_vec(), ..game.clone() };
        [line.clone(), line, game]
    };
    let records: Vec<_> = games(3).flat_map(with_lines).collect();
    writer.write(&records).unwrap();
    data.add_file(&path, |_| {}).unwrap();
    let held_out: Vec<_> = data.held_out.iter().map(|run| run.positions).collect();
    let expected = [3, 4, 5].map(|record| Example::of_game(&records[record], &config()).count());
    assert_eq!(held_out, expected);
}

#[test]
fn of_two_files_with_one_game_each_the_second_is_held_out() {
    let (folder, mut data) = (tempfile::tempdir().unwrap(), Dataset::default());
    for (name, game) in ["first", "second"].into_iter().zip(games(2)) {
        let path = folder.path().join(name);
        DataWriter::append_to(&path).unwrap().write(&[game]).unwrap();
        data.add_file(&path, |_| {}).unwrap();
    }
    assert_eq!((data.training.len(), data.held_out.len()), (1, 1));
}

#[test]
fn a_network_grows_into_a_larger_shape_with_the_same_scores() {
    let folder = tempfile::tempdir().unwrap();
    let (data, mut trainer) = (dataset(folder.path(), 8), fresh_trainer());
    trainer.run_epoch(&mut trainer.workspace(&data, 1).unwrap(), |_, _| Ok(())).unwrap();
    let small = trainer.model.to_network(WIN_MODEL);
    assert!(Model::from_network(&small, SHAPE, 1).unwrap().to_network(WIN_MODEL) == small);
    for network in [small, Network::embedded().unwrap()] {
        let shape = Architecture {
            width: network.architecture.width + 128,
            king_buckets: 8,
            outputs: 8,
            ..SHAPE
        };
        let grown = Model::from_network(&network, shape, 1).unwrap().to_network(WIN_MODEL);
        for (position, _) in random_plies(2).step_by(3) {
            assert_eq!(
                grown.evaluate_without(&position, None),
                network.evaluate_without(&position, None)
            );
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    let (mut model, mut worker) = (Model::random(SHAPE, 3).unwrap(), Worker::new(SHAPE).unwrap());
    // Larger weights push some neurons against both ends of the clipping.
    let bias = model.layout().bias();
    model
        .slabs_mut()
        .flat_map(|slab| &mut slab[..bias])
        .flat_map(|strip| &mut strip.0)
        .for_each(|weight| *weight *= 6.0);
    for row in model.layout().gate() {
        model.set_row(row, [0.03, -0.02, -0.01].into_iter().cycle());
    }
    let examples: Vec<_> =
        Example::of_game(&games(1).next().unwrap(), &config()).take(60).collect();
    worker.loss(&model, &examples, Pass::ForwardAndBackward);
    let steep: Vec<_> = worker
        .gradient
        .values()
        .iter()
        .copied()
        .enumerate()
        .filter(|(_, derivative)| derivative.abs() > 0.005)
        .collect();
    assert!(steep.len() > 500);
    let layout = model.layout();
    let of_gate =
        steep.iter().filter(|(index, _)| layout.gate().contains(&(index / 64 % layout.rows())));
    assert!(of_gate.clone().count() > 4);
    // The last of them are output weights.
    for &(index, derivative) in steep
        .iter()
        .step_by(steep.len() / 60)
        .chain(steep.iter().rev().take(4))
        .chain(of_gate.take(4))
    {
        let weight = model.values()[index];
        let [below, above, here] = [-0.002, 0.002, 0.0].map(|nudge| {
            model.values_mut()[index] = weight + nudge;
            worker.loss(&model, &examples, Pass::Forward)
        });
        // A nudge may carry a neuron over its upper clip. The loss has a corner there, so only
        // the difference on the other side is true to the gradient.
        let measured = [here - below, above - here].map(|rise| (rise / 0.002) as f32);
        assert!(
            measured
                .iter()
                .any(|side| (side - derivative).abs() < 0.0005 + 0.03 * derivative.abs()),
            "weight {index}: {derivative} against {measured:?}"
        );
    }
}

#[test]
fn training_learns_and_the_integer_network_agrees_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let (data, mut trainer) = (dataset(folder.path(), 40), fresh_trainer());
    let mut space = trainer.workspace(&data, 2).unwrap();
    while !trainer.is_finished() {
        trainer.run_epoch(&mut space, |_, _| Ok(())).unwrap();
    }
    assert!(trainer.losses[2].training < trainer.losses[0].training / 3.0, "{:?}", trainer.losses);
    let network = trainer.model.to_network(WIN_MODEL);
    assert!(trainer.rounding_error(&network, &mut space).unwrap() < 8.0);
    assert!(["training loss", "held out"].iter().all(|name| trainer.loss_curve().contains(name)));
}

fn targets_of(game: &GameRecord, config: &TrainingConfig) -> Vec<f32> {
    targets::of_game(game, &game.samples().collect::<Vec<_>>(), config)
}

#[test]
fn a_target_looks_ahead_to_later_scores_and_the_result() {
    let game = games(1).next().unwrap();
    let scores = [0, 0, 0, 0, 20_000].map(Score);
    let game = GameRecord {
        plies: game.plies.iter().zip(scores).map(|(&(mv, _), score)| (mv, score)).collect(),
        result: GameResult::Win(game.start.side_to_move()),
        ..game
    };
    let targets = |lookahead, result_weight| {
        targets_of(&game, &TrainingConfig { lookahead, result_weight, ..config() })
    };
    assert_eq!(targets(0.0, 0.0), [0.5, 0.5, 0.5, 0.5, 1.0]);
    assert_eq!(targets(0.5, 0.0), [0.53125, 0.4375, 0.625, 0.25, 1.0]);
    assert_eq!(targets(0.5, 0.5), [0.765625, 0.21875, 0.8125, 0.125, 1.0]);
    let side_line = GameRecord { plies: game.plies[..2].to_vec(), ..game.clone() };
    assert_eq!(targets_of(&side_line, &config()), [0.5; 2]);
}

#[test]
fn shaping_is_taught_once_and_leaves_a_proven_result_as_it_is() {
    let (mut game, mut attacks) = (games(1).next().unwrap(), AttackList::new());
    let config =
        TrainingConfig { lookahead: 0.94, result_weight: 0.0, is_shaped: true, ..config() };
    // These are the scores of a level game, by a network that has learned its bonuses.
    let learned = |sample: Sample| Shaping::of(&sample.position, &mut attacks).apply(0.0);
    let scores: Vec<_> =
        game.samples().map(learned).map(|score| Score(score.round() as i32)).collect();
    assert!(scores.iter().any(|score| score.0.abs() > 30));
    game.plies.iter_mut().zip(&scores).for_each(|(ply, &score)| ply.1 = score);
    for (target, &score) in targets_of(&game, &config).into_iter().zip(&scores) {
        assert!((target - expected_result(score)).abs() < 0.002, "{target} for {score:?}");
    }
    game.plies.truncate(2);
    (game.plies[0].1, game.plies[1].1) =
        (Score::mate_at(Ply::new(3)), Score::mated_at(Ply::new(2)));
    assert_eq!(targets_of(&game, &config), [1.0, 0.0]);
}

#[test]
fn a_position_counts_three_times_in_a_line_that_was_taken_back() {
    let (game, model) = (games(1).next().unwrap(), Model::random(SHAPE, 1).unwrap());
    let line = GameRecord { plies: game.plies[..4].to_vec(), ..game.clone() };
    let config = TrainingConfig { result_weight: 0.0, ..config() };
    let [in_game, in_line] = [game, line].map(|record| {
        let (mut worker, first) =
            (Worker::new(SHAPE).unwrap(), Example::of_game(&record, &config).next());
        let loss = worker.loss(&model, first.as_slice(), Pass::ForwardAndBackward) as f32;
        [loss, worker.gradient.row(model.layout().output_biases()).sum()]
    });
    for (once, thrice) in in_game.into_iter().zip(in_line) {
        assert!((thrice / once - 3.0).abs() < 1e-3, "{in_game:?} {in_line:?}");
    }
}

#[test]
fn smoothing_spreads_a_weight_to_its_own_piece_on_the_squares_beside_it() {
    let (mut slab, pawn_on_a2, knight_on_h8) = (vec![Strip([0.0; _]); 768], 8, 2 * 64 + 63);
    (slab[pawn_on_a2].0[0], slab[knight_on_h8].0[0]) = (8.0, 16.0);
    smoothing::smooth(&mut slab, 0.5);
    let weights = slab.iter().map(|row| row.0[0]).enumerate();
    assert_eq!(
        weights.filter(|&(_, weight)| weight != 0.0).collect::<Vec<_>>(),
        [(8, 6.0), (9, 1.0), (16, 1.0), (183, 2.0), (190, 2.0), (191, 12.0)]
    );
}

#[test]
fn a_resumed_run_ends_exactly_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (data, mut unbroken, path) =
        (dataset(folder.path(), 4), fresh_trainer(), folder.path().join("run"));
    let mut space = unbroken.workspace(&data, 1).unwrap();
    unbroken.run_epoch(&mut space, |_, _| Ok(())).unwrap();
    unbroken.save(&path).unwrap();
    let mut resumed = Trainer::load(&path).unwrap();
    for trainer in [&mut unbroken, &mut resumed] {
        trainer.run_epoch(&mut space, |_, _| Ok(())).unwrap();
    }
    assert!(resumed == unbroken);
    let bytes = std::fs::read(&path).unwrap();
    assert!(
        Trainer::from_bytes(&bytes[..bytes.len() - 9])
            .is_err_and(|cause| cause.to_string().contains("cut short"))
    );
}

/// A file of format version 1, given by its few bytes that are not zero.
#[test]
fn a_checkpoint_of_format_version_1_still_resumes() {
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
    let mut trainer = Trainer::from_bytes(&bytes).unwrap();
    assert_eq!((&trainer.config, trainer.steps, trainer.losses[0].held_out), (&config(), 7, 0.25));
    let layout = trainer.model.layout();
    assert_eq!(layout.0, Architecture { outputs: 2, ..Architecture::PLAIN });
    let first_of = |model: &Model, row| model.row(row).next().unwrap();
    assert_eq!(
        (
            first_of(&trainer.model, layout.bias()),
            first_of(&trainer.moments[1], layout.output_biases())
        ),
        (1.0, 2.0)
    );
    let folder = tempfile::tempdir().unwrap();
    let data = dataset(folder.path(), 3);
    trainer.run_epoch(&mut trainer.workspace(&data, 1).unwrap(), |_, _| Ok(())).unwrap();
    assert!(trainer.losses.len() == 2 && trainer.losses[1].training < 0.5);
}

/// Its one weight that is not zero is the bias of neuron 64, the first of the second slab.
#[test]
fn a_checkpoint_of_format_version_2_still_loads() {
    const ROWS: usize = 6606;
    let header = concat!(
        "CPCK\x02",
        r#"{"architecture":{"width":128,"king_buckets":2,"has_attacks":true,"outputs":2},"#,
        r#""origin":null,"recipe":{"epochs":3,"batch":128,"rate":0.003,"decay":0.01"#,
        r#","result_weight":0.1,"seed":1},"losses":[],"steps":7}"#,
        "\n"
    );
    let mut numbers = vec![0.0_f32; 3 * ROWS * 128];
    numbers[(ROWS + 6588) * 64] = 1.0;
    let body = numbers.into_iter().flat_map(f32::to_le_bytes);
    let bytes: Vec<u8> = header.bytes().chain(body).chain(0x014f6f55_u32.to_le_bytes()).collect();
    let Trainer { model, config: read, steps, .. } = Trainer::from_bytes(&bytes).unwrap();
    let shape = Architecture { has_pawn_states: false, has_gate: false, ..SHAPE };
    assert_eq!((model.architecture, read, steps), (shape, config(), 7));
    assert_eq!(model.row(model.layout().bias()).position(|bias| bias == 1.0), Some(64));
}

#[test]
fn a_checkpoint_of_format_version_2_or_3_knows_its_start() {
    let start_in = |version: u8, start: &str| {
        let header = format!(
            "CPCK{}{}{}{start}{}\n",
            char::from(version),
            r#"{"architecture":{"width":128,"king_buckets":2,"has_attacks":true,"outputs":2},"#,
            r#""origin":{"data":5,"start":"#,
            r#"},"recipe":{"epochs":3,"batch":128,"rate":0.003,"decay":0.01,"result_weight":0.1,"ending_result_weight":null,"seed":1},"losses":[],"steps":7}"#,
        );
        let mut bytes = [header.as_bytes(), &vec![0; 12 * 6606 * 128]].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Trainer::from_bytes(&bytes).unwrap().origin.unwrap().start
    };
    assert_eq!([start_in(2, "null"), start_in(2, "77")], [Start::Nothing, Start::Warm]);
    assert_eq!(start_in(3, r#"{"network":77}"#), Start::Network(77));
    assert!(Start::Warm.serves(Start::BuiltIn) && !Start::Warm.serves(Start::Nothing));
}

#[test]
fn a_successor_keeps_the_scale_and_the_win_model_and_adds_up_its_experience() {
    let folder = tempfile::tempdir().unwrap();
    let (data, start) = (dataset(folder.path(), 4), Network::embedded().unwrap());
    let model = Model::from_network(&start, start.architecture, 1).unwrap();
    let mut trainer = Trainer::new(config(), None, model.try_clone().unwrap()).unwrap();
    let mut space = trainer.workspace(&data, 1).unwrap();
    trainer.model.scale_outputs(0.5);
    let halved = trainer.rounding_error(&start, &mut space).unwrap();
    let next = trainer.successor_of(&start, &model, &mut space).unwrap();
    assert!(trainer.rounding_error(&start, &mut space).unwrap() < halved / 20.0);
    assert_eq!(next.win_model, start.win_model);
    assert_eq!(next.experience, start.experience + data.sizes().0 as u64);
}

#[test]
fn detours_make_a_lesson_of_tactics_whose_successor_keeps_the_worth_of_the_move() {
    let folder = tempfile::tempdir().unwrap();
    let (mut data, path) = (dataset(folder.path(), 2), folder.path().join("detours"));
    assert_eq!(data.lesson(), Lesson::Strategy);
    let cut = |game: GameRecord| GameRecord { plies: game.plies[..4].to_vec(), ..game };
    let detours: Vec<_> = games(20).map(cut).collect();
    (0..20).for_each(|_| DataWriter::append_to(&path).unwrap().write(&detours).unwrap());
    data.add_file(&path, |_| {}).unwrap();
    assert_eq!(data.lesson(), Lesson::Tactics);

    let start = Network::embedded().unwrap();
    let model = Model::from_network(&start, start.architecture, 1).unwrap();
    let mut trainer = Trainer::new(config(), None, model.try_clone().unwrap()).unwrap();
    let mut space = trainer.workspace(&data, 1).unwrap();
    trainer.model.shift_outputs(0.1);
    let shifted = trainer.rounding_error(&start, &mut space).unwrap();
    trainer.successor_of(&start, &model, &mut space).unwrap();
    assert!(trainer.rounding_error(&start, &mut space).unwrap() < shifted / 4.0);
}

#[test]
fn a_successor_moves_only_as_far_as_its_run_is_trusted() {
    let folder = tempfile::tempdir().unwrap();
    let (data, start) = (dataset(folder.path(), 4), Network::embedded().unwrap());
    let model = Model::from_network(&start, start.architecture, 1).unwrap();
    let [whole, quarter] = [1.0, 0.25].map(|trust| {
        let config = TrainingConfig { epochs: 1, trust, ..config() };
        let mut trainer = Trainer::new(config, None, model.try_clone().unwrap()).unwrap();
        let mut space = trainer.workspace(&data, 1).unwrap();
        trainer.run_epoch(&mut space, |_, _| Ok(())).unwrap();
        trainer.successor_of(&start, &model, &mut space).unwrap();
        let bias = model.layout().bias();
        trainer
            .model
            .row(bias)
            .zip(model.row(bias))
            .map(|(new, old)| (new - old).abs())
            .sum::<f32>()
    });
    assert!(whole > 0.0 && (quarter / whole - 0.25).abs() < 0.001, "{quarter} of {whole}");
}
