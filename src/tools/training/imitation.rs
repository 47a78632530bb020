//! Fitting the levels' policy to people's games, as a multinomial logit: of the legal moves, each is
//! played in proportion to e to the weighted sum of its features.

use std::collections::HashMap;
use std::fmt::Write;
use std::io;
use std::time::Duration;

use rand::seq::SliceRandom;

use super::adam::Adam;
use crate::chess::{Color, Game, Move};
use crate::levels::{
    FEATURE_COUNT, Features, HIGH_RATING, LOW_RATING, Policy, SkillLimiter, feature_names,
    rating_share,
};
use crate::notation::pgn::PgnGame;
use crate::util::random::random_for;

/// One game in this many is held out, whole.
const HELD_OUT_EVERY: u64 = 5;
/// So that one player's habits do not become everyone's.
const MAX_GAMES_OF_A_PLAYER: u32 = 20;
/// A faster game, reckoned at 40 moves, is bullet, and says more about the mouse than the mind.
const SHORTEST_GAME: Duration = Duration::from_secs(180);
const EPOCHS: u32 = 12;
const BATCH: usize = 256;
const FIRST_RATE: f32 = 0.04;
/// Normal priors. A weight is expected within a few points of 0, and to differ little by rating.
const WEIGHT_DEVIATION: f32 = 3.0;
const SLOPE_DEVIATION: f32 = 0.4;
/// Most games are near this share of the way from the low rating to the high one.
const USUAL_SHARE: f32 = 0.7;

/// A move's features that are not zero, by number.
type Description = Box<[(u8, f32)]>;

/// A position in which a person chose.
struct Decision {
    /// The player's rating, as a distance from the usual share.
    rating: f32,
    /// The move that was played comes first.
    moves: Vec<Description>,
}

impl Decision {
    fn chances(&self, policy: &Policy) -> Vec<f32> {
        let sum = |features: &Description| -> f32 {
            features.iter().map(|&(feature, value)| policy.0[usize::from(feature)] * value).sum()
        };
        let sums: Vec<_> = self.moves.iter().map(sum).collect();
        let most = sums.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = sums.iter().map(|sum| (sum - most).exp()).sum();
        sums.iter().map(|sum| (sum - most).exp() / total).collect()
    }
}

/// For each feature, its weight at the usual rating and its gradient by rating.
type Model = [[f32; 2]; FEATURE_COUNT];

fn policy_of(model: &Model, rating: f32) -> Policy {
    Policy(model.map(|[weight, gradient]| weight + gradient * rating))
}

/// How well the model foretells some decisions.
pub struct Accuracy {
    pub positions: usize,
    /// The share in which its likeliest move was played.
    pub matched: f32,
    /// The mean of minus the logarithm of the played move's chance.
    pub loss: f32,
}

pub struct Imitation {
    skill_limiter: SkillLimiter,
    games: u64,
    games_by_player: HashMap<String, u32>,
    training: Vec<Decision>,
    held_out: Vec<Decision>,
    model: Model,
}

impl Imitation {
    pub fn new() -> io::Result<Imitation> {
        Ok(Imitation {
            skill_limiter: SkillLimiter::new()?,
            games: 0,
            games_by_player: HashMap::new(),
            training: Vec::new(),
            held_out: Vec::new(),
            model: [[0.0; 2]; FEATURE_COUNT],
        })
    }

    /// Returns whether the game is held out.
    pub fn add_game(&mut self, pgn: &PgnGame) -> bool {
        self.games += 1;
        let is_held_out = self.games.is_multiple_of(HELD_OUT_EVERY);
        let ratings = Color::ALL.map(|color| self.admit(pgn, color));
        let mut game = Game::new(pgn.start().clone());
        for played in pgn.moves() {
            let rating = ratings[game.position().side_to_move()];
            let decision = rating.and_then(|rating| self.decision(&game, played, rating));
            if is_held_out { &mut self.held_out } else { &mut self.training }.extend(decision);
            game.play_or_pass(Some(played));
        }
        is_held_out
    }

    /// The player's rating, if their moves are to be learned from.
    fn admit(&mut self, pgn: &PgnGame, color: Color) -> Option<u32> {
        let is_bullet = |[base, increment]: [Duration; 2]| {
            base.saturating_add(increment.saturating_mul(40)) < SHORTEST_GAME
        };
        let rating = pgn.rating(color).filter(|_| !pgn.time_control().is_some_and(is_bullet))?;
        let Some(name) = pgn.tags().known(&color.to_string()) else { return Some(rating) };
        let games = self.games_by_player.entry(name.to_owned()).or_default();
        *games += 1;
        (*games <= MAX_GAMES_OF_A_PLAYER).then_some(rating)
    }

    fn decision(&mut self, game: &Game, played: Move, rating: u32) -> Option<Decision> {
        let mut moves = self.skill_limiter.study(game, rating);
        let place = moves.iter().position(|(mv, _)| *mv == played).filter(|_| moves.len() > 1)?;
        moves.swap(0, place);
        let describe = |(_, features): &(Move, Features)| {
            (0..=u8::MAX).zip(*features).filter(|&(_, value)| value != 0.0).collect()
        };
        let moves = moves.iter().map(describe).collect();
        Some(Decision { rating: rating_share(rating) - USUAL_SHARE, moves })
    }

    pub fn has_positions(&self) -> bool {
        !self.training.is_empty()
    }

    pub fn fit(&mut self) {
        let (mut means, mut variances) = (self.model, self.model);
        let steps = EPOCHS as usize * self.training.len().div_ceil(BATCH);
        let mut step = 0;
        for epoch in 0..EPOCHS {
            self.training.shuffle(&mut random_for(0, epoch.into()));
            for batch in self.training.chunks(BATCH) {
                let rate = FIRST_RATE * (1.0 - step as f32 / steps as f32);
                step += 1;
                let adam = Adam::at_step(step, rate, 1e-6);
                let gradient = self.gradient(batch);
                let moments = means.as_flattened_mut().iter_mut().zip(variances.as_flattened_mut());
                let weights = self.model.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
                for ((weight, &gradient), (mean, variance)) in weights.zip(moments) {
                    *weight += adam.change(gradient, mean, variance);
                }
            }
        }
    }

    fn gradient(&self, batch: &[Decision]) -> Model {
        let share = batch.len() as f32 / self.training.len() as f32;
        let mut gradient = self.model.map(|[weight, gradient]| {
            [share * weight / WEIGHT_DEVIATION.powi(2), share * gradient / SLOPE_DEVIATION.powi(2)]
        });
        for decision in batch {
            let mut errors = decision.chances(&policy_of(&self.model, decision.rating));
            errors[0] -= 1.0;
            for (features, error) in decision.moves.iter().zip(errors) {
                for &(feature, value) in features {
                    let [weight, gradient] = &mut gradient[usize::from(feature)];
                    *weight += error * value;
                    *gradient += error * value * decision.rating;
                }
            }
        }
        gradient
    }

    /// In the games that it learns from, and in those held out.
    pub fn accuracies(&self) -> [Accuracy; 2] {
        [&self.training, &self.held_out].map(|decisions| {
            let (mut matched, mut loss) = (0.0, 0.0);
            for decision in decisions {
                let chances = decision.chances(&policy_of(&self.model, decision.rating));
                matched += f32::from(chances[1..].iter().all(|&chance| chance < chances[0]));
                loss -= chances[0].ln();
            }
            let count = decisions.len().max(1) as f32;
            Accuracy { positions: decisions.len(), matched: matched / count, loss: loss / count }
        })
    }

    /// The text of `levels/weights.rs`.
    pub fn source(&self) -> String {
        let [low, high] = [0.0, 1.0].map(|share| policy_of(&self.model, share - USUAL_SHARE).0);
        let mut text = format!(
            "//! Written by `caponier imitate`. `docs/levels.md` credits the games.\n\n\
             /// Each feature, with its weight for a player rated {LOW_RATING} and for one rated {HIGH_RATING}.\n\
             #[allow(clippy::approx_constant)]\n\
             pub const WEIGHTS: &[(&str, f32, f32)] = &[\n"
        );
        for ((name, low), high) in feature_names().zip(low).zip(high) {
            let _ = writeln!(text, "    ({:<52}{low:>6.2},{high:>6.2}),", format!("{name:?},"));
        }
        text + "];\n"
    }
}
