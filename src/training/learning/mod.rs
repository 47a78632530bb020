//! Learning unattended, round after round: self-play, training on the recent games, and a match
//! that decides whether the new network takes over. A kill at any moment loses only the games in
//! progress, or the training of one round.

mod folder;
mod journal;
mod report;
mod schedule;

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

pub use folder::Folder;
pub use journal::Stage;
pub use report::table;
pub use schedule::Schedule;

use super::datafile::DataWriter;
use super::datagen::{Datagen, Mix, teacher};
use super::trainer::{Dataset, Model, Recipe, Trainer};
use super::win_fit::Outcomes;
use crate::arena::plan::{Contestant, Openings, Pace, Plan};
use crate::arena::runner::Runner;
use crate::eval::nnue::{Architecture, Network};
use journal::Candidate;

const MIX: Mix = Mix { chess960: 0.15, endings: 0.08, played_out: 0.1 };
/// Networks are compared at equal nodes, so that a busy machine does not matter.
const MATCH_PACE: Pace = Pace::Nodes(2500);
/// However short a round is, it plays enough games to hold one out.
const FEWEST_POSITIONS: u64 = 2000;
/// Fewer positions than this get a second pass, which then costs no more than one over the usual window.
const ONE_PASS_POSITIONS: usize = 50_000_000;

fn recipe(positions: usize) -> Recipe {
    Recipe {
        epochs: if positions < ONE_PASS_POSITIONS { 2 } else { 1 },
        batch: 16_384,
        rate: 0.001,
        decay: 0.03,
        result_weight: 0.1,
        ending_result_weight: Some(0.3),
        lookahead: 0.5,
        smoothing: 0.04,
        seed: rand::random(),
    }
}

/// Hears how the work goes.
pub trait Observer: Send {
    /// A stage begins, with this much to do: seconds, positions or games.
    fn begin(&mut self, round: usize, stage: Stage, amount: u64);
    fn advance(&mut self, amount: u64, remark: String);
    fn warn(&mut self, error: &io::Error);
    fn round_ends(&mut self, table: &str);
}

pub struct Learner<'a> {
    pub folder: Folder,
    pub schedule: Schedule,
    /// The shape that candidates are to have.
    pub architecture: Architecture,
    /// For each move of self-play.
    pub nodes: u64,
    /// Training takes the latest files, until they hold this many positions.
    pub window: usize,
    pub threads: usize,
    /// The UCI engine that plays both sides of the matches.
    pub program: PathBuf,
    pub observer: &'a mut dyn Observer,
}

impl Learner<'_> {
    pub fn run(&mut self) -> io::Result<()> {
        while self.schedule.has_another_round(&self.folder.journal) {
            match self.folder.journal.stage {
                Stage::SelfPlay => self.play_games().and_then(|()| self.enter(Stage::Training))?,
                Stage::Training => self.train().and_then(|()| self.enter(Stage::Match))?,
                Stage::Match => self.play_match().and_then(|()| self.finish_round())?,
            }
        }
        Ok(())
    }

    fn enter(&mut self, stage: Stage) -> io::Result<()> {
        self.folder.tick()?;
        self.folder.journal.stage = stage;
        self.folder.save()
    }

    fn begin(&mut self, amount: u64) {
        self.observer.begin(self.folder.journal.number(), self.folder.journal.stage, amount);
    }

    fn play_games(&mut self) -> io::Result<()> {
        let wanted = self.schedule.self_play_seconds(&self.folder.journal);
        self.begin((wanted - self.folder.journal.present.seconds.self_play) as u64);
        let best = Network::load(&self.folder.best())?;
        let engines = (0..self.threads).map(|_| teacher(&best)).collect::<io::Result<_>>()?;
        let datagen = Datagen { seed: rand::random(), nodes: self.nodes, mix: MIX };
        let output = DataWriter::append_to(&self.folder.new_games(datagen.seed))?;
        self.folder.journal.present.nodes = self.nodes;
        let learner = Mutex::new(self);
        datagen.run(engines, &output, &|positions| {
            let Learner { folder, observer, .. } =
                &mut **learner.lock().unwrap_or_else(PoisonError::into_inner);
            let before = folder.journal.present.seconds.self_play;
            folder.journal.present.positions += positions;
            folder.tick()?;
            let round = &folder.journal.present;
            observer.advance(
                round.seconds.self_play as u64 - before as u64,
                format!("{} positions", round.positions),
            );
            Ok(break_if(round.seconds.self_play >= wanted && round.positions >= FEWEST_POSITIONS))
        })
    }

    /// A file that cannot be used is named and passed over, since nobody may be there to mend it.
    fn recent_games(&mut self) -> io::Result<(Dataset, Outcomes)> {
        let (mut data, mut outcomes) = (Dataset::default(), Outcomes::default());
        for path in self.folder.games_by_age()? {
            if data.sizes().0 >= self.window {
                break;
            }
            if let Err(error) = data.add_file(&path, |game| outcomes.add_game(game)) {
                self.observer.warn(&error);
            }
            self.folder.tick()?;
        }
        Ok((data, outcomes))
    }

    fn train(&mut self) -> io::Result<()> {
        let ((data, outcomes), best) = (self.recent_games()?, Network::load(&self.folder.best())?);
        let (trained_on, recipe) = (data.sizes().0, recipe(data.sizes().0));
        self.begin(u64::from(recipe.epochs) * trained_on as u64);
        let model = Model::from_network(&best, self.architecture, recipe.seed)?;
        let mut trainer = Trainer::new(recipe, None, model)?;
        let mut space = trainer.workspace(&data, self.threads)?;
        let before = trainer.held_out_loss(&mut space)?;
        while !trainer.is_finished() {
            trainer.run_epoch(&mut space, |positions, loss| {
                self.observer.advance(positions as u64, format!("loss {loss:.6}"));
                self.folder.tick()
            })?;
        }
        let network = trainer.model.to_network(outcomes.fit());
        network.check_ranges().map_err(io::Error::other)?;
        let losses = [before, trainer.losses.last().map_or(before, |last| last.held_out)];
        self.folder.journal.present.candidate =
            Some(Candidate { architecture: self.architecture, trained_on, losses });
        network.save(&self.folder.candidate())
    }

    fn play_match(&mut self) -> io::Result<()> {
        let contestant = |network: PathBuf| Contestant {
            program: self.program.clone(),
            options: vec![
                ("EvalFile".into(), network.display().to_string()),
                ("Hash".into(), "1".into()),
            ],
            pace: MATCH_PACE,
        };
        let plan = Plan {
            contestants: [self.folder.candidate(), self.folder.best()].map(contestant),
            openings: None,
            chess960: false,
            adjudicates: true,
            seed: self.folder.journal.number() as u64,
        };
        if self.schedule.is_match_over(&self.folder.journal) {
            return Ok(());
        }
        let numbers: Vec<u32> = (0..2 * self.schedule.pairs)
            .filter(|number| !self.folder.journal.games.contains_key(number))
            .collect();
        self.begin(numbers.len() as u64);
        let (openings, interrupted) = (Openings::new(Vec::new(), &plan), AtomicBool::new(false));
        Runner { plan: &plan, openings: &openings, interrupted: &interrupted, options_for: None }
            .run(numbers.into_iter(), self.threads, |game| {
                self.folder.journal.record_game(game.number, game.played);
                self.folder.tick()?;
                let elo = self.folder.journal.present.pairs.elo();
                self.observer.advance(1, elo.map_or(String::new(), |elo| format!("Elo {elo}")));
                Ok(break_if(self.schedule.is_match_over(&self.folder.journal)))
            })
    }

    /// The verdict is saved before it is carried out, so a kill in between only repeats the copy.
    fn finish_round(&mut self) -> io::Result<()> {
        self.folder.save()?;
        if self.folder.journal.present.is_promoted() {
            Network::load(&self.folder.candidate())?.save(&self.folder.best())?;
        }
        self.folder.journal.finish_round();
        self.folder.save()?;
        self.folder.write_reports()?;
        self.observer.round_ends(&table(&self.folder.journal.rounds));
        Ok(())
    }
}

fn break_if(is_over: bool) -> ControlFlow<()> {
    if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
