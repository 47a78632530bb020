//! Simultaneous perturbation stochastic approximation (SPSA), which tunes numbers by games. In each
//! pair of games, one engine has every number moved a step at random and the other the opposite
//! way. All the numbers then move a little towards the winner's.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::tools::files;
use crate::tools::matches::plan::Plan;
use crate::tools::plot::{Chart, Series};
use crate::util::random::random_for;

const VERSION: u64 = 2;
/// How the steps and the gain shrink as the games go by. These are Spall's exponents.
const STEP_DECAY: f64 = 0.101;
const GAIN_DECAY: f64 = 0.602;
/// The share of the games by which the gain's fall is put off, so that the first do not outweigh the rest.
const STABILITY: f64 = 0.1;
/// How many points each number's plot has.
const SAMPLES: u32 = 100;

/// One number that is tuned.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TunedParameter {
    pub name: String,
    pub start: i32,
    pub range: RangeInclusive<i32>,
    /// How far it is moved either way in the last games.
    pub step: f64,
}

/// Everything that must stay the same for a tuning to be resumed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub plan: Plan,
    #[serde(rename = "dials")]
    pub parameters: Vec<TunedParameter>,
    pub games: u32,
    /// The share of its step by which a won game moves a number, in the last games.
    pub rate: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Tuning {
    version: u64,
    pub setup: Setup,
    pub played: u32,
    values: Vec<f64>,
    /// The values after so many games.
    samples: Vec<(u32, Vec<f32>)>,
}

impl TunedParameter {
    fn clamp(&self, value: f64) -> f64 {
        value.min(f64::from(*self.range.end())).max(f64::from(*self.range.start()))
    }
}

impl Tuning {
    pub fn new(setup: Setup) -> Tuning {
        let values = setup.parameters.iter().map(|parameter| parameter.start.into()).collect();
        let mut tuning = Tuning { version: VERSION, setup, played: 0, values, samples: Vec::new() };
        tuning.take_sample();
        tuning
    }

    pub fn load(path: &Path) -> io::Result<Tuning> {
        let mut tuning: Tuning = files::read_json(path, "the state of a tuning", VERSION)?;
        // Version 1 had other names for some parameters.
        if std::mem::replace(&mut tuning.version, VERSION) == 1 {
            for TunedParameter { name, .. } in &mut tuning.setup.parameters {
                *name = name.replace("doubt_", "uncertainty_").replace("_most_", "_max_");
            }
        }
        let lengths = tuning.samples.iter().map(|(_, values)| values.len());
        if lengths
            .chain([tuning.values.len()])
            .any(|length| length != tuning.setup.parameters.len())
        {
            return Err(files::invalid(path, "its values do not match its parameters"));
        }
        Ok(tuning)
    }

    fn take_sample(&mut self) {
        self.samples.push((self.played, self.values.iter().map(|&value| value as f32).collect()));
    }

    /// For each parameter, the first engine's direction and a fraction that rounds it. Both games of a
    /// pair share them, so that the luck of the opening cancels.
    fn draws(&self, game: u32) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut random = random_for(!self.setup.plan.seed, (game / 2).into());
        std::iter::repeat_with(move || (if random.random() { 1.0 } else { -1.0 }, random.random()))
    }

    /// How many times its final size a step has in this game.
    fn stretch(&self, game: u32) -> f64 {
        (f64::from(self.setup.games) / f64::from(game + 1)).powf(STEP_DECAY)
    }

    /// Each engine's numbers for a game. They are rounded at random, so a fraction counts too.
    pub fn rivals(&self, game: u32) -> [Vec<i32>; 2] {
        [1.0, -1.0].map(|side| {
            let parameters = self.setup.parameters.iter().zip(&self.values).zip(self.draws(game));
            let moved = parameters.map(|((parameter, value), (direction, fraction))| {
                let offset = side * direction * parameter.step * self.stretch(game);
                parameter.clamp((value + offset + fraction).floor()) as i32
            });
            moved.collect()
        })
    }

    /// The first engine has scored so many half points in a game.
    pub fn record(&mut self, game: u32, half_points: u8) {
        let Setup { games, rate, ref parameters, .. } = self.setup;
        let delay = STABILITY * f64::from(games);
        let gain = ((delay + f64::from(games)) / (delay + f64::from(game + 1))).powf(GAIN_DECAY);
        let push = (f64::from(half_points) - 1.0) * rate * gain / self.stretch(game);
        let draws = self.draws(game);
        for ((value, parameter), (direction, _)) in
            self.values.iter_mut().zip(parameters).zip(draws)
        {
            *value = parameter.clamp(*value + push * direction * parameter.step);
        }
        self.played += 1;
        if self.played.is_multiple_of(games.div_ceil(SAMPLES)) || self.played == games {
            self.take_sample();
        }
    }

    pub fn results(&self) -> impl Iterator<Item = (&TunedParameter, i32)> {
        self.setup.parameters.iter().zip(self.values.iter().map(|value| value.round() as i32))
    }

    #[cfg_attr(not(feature = "tune"), expect(dead_code, reason = "its tests run in any build"))]
    pub fn charts(&self) -> Vec<Chart<'_>> {
        let points = |index: usize| {
            self.samples
                .iter()
                .map(|(games, values)| (f64::from(*games), values[index].into()))
                .collect()
        };
        let parameters = self.setup.parameters.iter().enumerate();
        let series = parameters
            .map(|(index, parameter)| Series { name: &parameter.name, points: points(index) });
        series.map(|series| Chart { along: "games", series: vec![series] }).collect()
    }

    /// The source of `parameters.rs` with the results as its defaults.
    pub fn written_into(&self, source: &str) -> Result<String, String> {
        self.results().try_fold(
            source.to_owned(),
            |source, (TunedParameter { name, .. }, value)| {
                let declaration = format!(" {name} = ");
                let parts = source.split_once(&declaration).and_then(|(before, rest)| {
                    let (old, after) = rest.split_once(" in ")?;
                    old.parse::<i32>().ok().map(|_| (before, after))
                });
                let (before, after) = parts.ok_or_else(|| format!("it does not declare {name}"))?;
                Ok(format!("{before}{declaration}{value} in {after}"))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/tuning-v1.json");
    const BEST: [i32; 3] = [130, 3, 0];

    fn sample() -> Tuning {
        Tuning::load(Path::new(SAMPLE)).unwrap()
    }

    #[test]
    fn the_names_of_format_version_1_are_brought_up_to_date() {
        let folder = tempfile::tempdir().unwrap();
        let (path, text) = (folder.path().join("state"), std::fs::read_to_string(SAMPLE).unwrap());
        for (version, old, new) in [
            (1, "doubt_reduction", "uncertainty_reduction"),
            (1, "time_most_worry", "time_max_worry"),
            (2, "razoring_margin", "razoring_margin"),
        ] {
            let text = text.replace("\"version\":1", &format!("\"version\":{version}"));
            std::fs::write(&path, text.replace("razoring_margin", old)).unwrap();
            assert_eq!(Tuning::load(&path).unwrap().setup.parameters[0].name, new);
        }
    }

    fn tuning(games: u32) -> Tuning {
        let parameters = [("margin", 100, 10.0), ("depth", 5, 0.5), ("bonus", 40, 10.0)];
        let parameter = |(name, start, step): (&str, _, _)| TunedParameter {
            name: name.into(),
            start,
            range: 0..=200,
            step,
        };
        Tuning::new(Setup { parameters: parameters.map(parameter).into(), games, ..sample().setup })
    }

    /// A simulated engine, which loses 2 Elo times the square of each number's distance in steps.
    fn play(tuning: &mut Tuning, games: std::ops::Range<u32>) {
        for game in games {
            let [first, second] = tuning.rivals(game).map(|values| {
                let parameters = values.iter().zip(BEST).zip(&tuning.setup.parameters);
                let losses = parameters.map(|((value, best), parameter)| {
                    (f64::from(value - best) / parameter.step).powi(2)
                });
                -2.0 * losses.sum::<f64>()
            });
            let chance = 1.0 / (1.0 + 10_f64.powf((second - first) / 400.0));
            let mut random = random_for(7, game.into());
            tuning.record(game, (0..2).map(|_| u8::from(random.random_bool(chance))).sum());
        }
    }

    #[test]
    fn it_finds_the_best_values_of_a_simulated_engine() {
        let mut tuning = tuning(20_000);
        play(&mut tuning, 0..20_000);
        for ((parameter, value), best) in tuning.results().zip(BEST) {
            assert!(
                f64::from(value - best).abs() <= parameter.step,
                "{} is {value}",
                parameter.name
            );
        }
    }

    #[test]
    fn a_resumed_tuning_ends_as_an_unbroken_one() {
        let (mut unbroken, mut broken) = (tuning(400), tuning(400));
        play(&mut unbroken, 0..400);
        play(&mut broken, 0..150);
        let mut resumed: Tuning =
            serde_json::from_str(&serde_json::to_string(&broken).unwrap()).unwrap();
        play(&mut resumed, 150..400);
        assert_eq!(resumed.values, unbroken.values);
    }

    #[test]
    fn a_state_of_version_1_gives_its_values_and_writes_only_those() {
        let source =
            "    old_razoring_margin = 1 in 0..=9;\n    razoring_margin = 260 in 80..=600;\n";
        assert_eq!(sample().written_into(source).unwrap(), source.replace("260", "272"));
        assert_eq!(sample().written_into("").unwrap_err(), "it does not declare razoring_margin");
    }
}
