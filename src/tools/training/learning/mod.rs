//! Learning unattended, in rounds: self-play, and one gentle training on its games. Now
//! and then a match guards against a decline. A kill at any moment loses only the games in progress,
//! or the training of one round.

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
use super::lesson::{Lesson, nodes_suited_to};
use super::trainer::{Dataset, Model, Origin, Start, Trainer, TrainingConfig};
use crate::eval::nnue::{Architecture, Network};
use crate::tools::matches::contestant::Contestant;
use crate::tools::matches::plan::{Openings, Plan};
use crate::tools::matches::runner::Runner;
use crate::tools::matches::time_control::TimeControl;
use journal::Candidate;

/// Networks are compared at equal nodes, so that a busy machine does not matter. Knowledge shows
/// only at some depth, so fewer would favour the wrong network.
const MATCH_TIME_CONTROL: TimeControl = TimeControl::Nodes(10_000);
/// However short a round is, it plays enough games to hold one out.
const MIN_POSITIONS: u64 = 2000;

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
    /// For each move of a sound game, in place of what suits the network.
    pub nodes: Option<u64>,
    pub threads: usize,
    /// The UCI engine that plays both sides of the matches.
    pub program: PathBuf,
    pub observer: &'a mut dyn Observer,
}

impl Learner<'_> {
    pub fn run(&mut self) -> io::Result<()> {
        loop {
            let best = Network::load(&self.folder.best())?;
            if !self.schedule.has_another_round(&self.folder.journal, best.experience) {
                return Ok(());
            }
            match self.folder.journal.stage {
                Stage::SelfPlay => {
                    self.play_games(&best).and_then(|()| self.enter(Stage::Training))?
                }
                Stage::Training => self.train(&best)?,
                Stage::Match => self.play_match().and_then(|()| self.finish_round())?,
            }
        }
    }

    fn enter(&mut self, stage: Stage) -> io::Result<()> {
        self.folder.tick()?;
        self.folder.journal.stage = stage;
        self.folder.save()
    }

    fn begin(&mut self, amount: u64) {
        self.observer.begin(self.folder.journal.number(), self.folder.journal.stage, amount);
    }

    fn play_games(&mut self, best: &Network) -> io::Result<()> {
        let wanted = self.schedule.self_play_seconds(&self.folder.journal, best.experience);
        self.begin((wanted - self.folder.journal.present.seconds.self_play) as u64);
        let engines = (0..self.threads).map(|_| teacher(best)).collect::<io::Result<_>>()?;
        let lesson = Lesson::of_round(self.folder.journal.number(), best.experience);
        let nodes = lesson.nodes(self.nodes.unwrap_or(nodes_suited_to(best.experience)));
        let datagen = Datagen::fresh(nodes, Mix::to_teach(lesson));
        let output = DataWriter::append_to(&self.folder.new_games(datagen.seed))?;
        self.folder.journal.present.nodes = datagen.nodes;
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
            Ok(break_if(round.seconds.self_play >= wanted && round.positions >= MIN_POSITIONS))
        })
    }

    /// The games that have not been learned from, and the names of their files. A file that cannot be
    /// used is named and passed over, since nobody may be there to mend it.
    fn new_games(&mut self) -> io::Result<(Dataset, Vec<String>)> {
        let (mut data, mut names) = (Dataset::default(), Vec::new());
        for (name, path) in self.folder.new_files()? {
            match data.add_file(&path, |_| {}) {
                Ok(_) => names.push(name),
                Err(error) => self.observer.warn(&error),
            }
            self.folder.tick()?;
        }
        Ok((data, names))
    }

    /// Goes on from the floats that `best` was rounded from, if they are still there.
    fn trainer_from(&self, best: &Network, data: &Dataset) -> io::Result<Trainer> {
        let seed = rand::random();
        let config = TrainingConfig { seed, ..data.config_for(best.experience.max(1)) };
        let is_behind_best = |trainer: &Trainer| {
            trainer.origin.is_some_and(|origin| origin.start == Start::of(best))
                && trainer.model.architecture == self.architecture
        };
        match Trainer::load(&self.folder.weights()).ok().filter(is_behind_best) {
            Some(trainer) => Ok(trainer.go_on(config)),
            None => Trainer::new(config, None, Model::from_network(best, self.architecture, seed)?),
        }
    }

    fn train(&mut self, best: &Network) -> io::Result<()> {
        let (data, names) = self.new_games()?;
        let trained_on = data.sizes().0;
        let mut trainer = self.trainer_from(best, &data)?;
        let weights = trainer.model.try_clone()?;
        self.begin(u64::from(trainer.config.epochs) * trained_on as u64);
        let mut space = trainer.workspace(&data, self.threads)?;
        let before = trainer.held_out_loss(&mut space)?;
        while !trainer.is_finished() {
            trainer.run_epoch(&mut space, |positions, loss| {
                self.observer.advance(positions as u64, format!("loss {loss:.6}"));
                self.folder.tick()
            })?;
        }
        let network = trainer.successor_of(best, &weights, &mut space)?;
        network.check_ranges().map_err(io::Error::other)?;
        network.save(&self.folder.candidate())?;
        trainer.origin = Some(Origin { data: data.checksum(), start: Start::of(&network) });
        trainer.save(&self.folder.weights())?;
        let losses = [before, trainer.held_out_loss(&mut space)?];
        let journal = &mut self.folder.journal;
        journal.present.candidate =
            Some(Candidate { architecture: self.architecture, trained_on, losses });
        // The files are struck off in the same save that ends the stage.
        journal.files.extend(names);
        journal.stage = Stage::Match;
        self.folder.save()
    }

    fn play_match(&mut self) -> io::Result<()> {
        if !self.schedule.wants_match_games(&self.folder.journal) {
            return Ok(());
        }
        let contestant = |network: PathBuf| Contestant {
            program: self.program.clone(),
            options: vec![
                ("EvalFile".into(), network.display().to_string()),
                ("Hash".into(), "1".into()),
            ],
            time_control: MATCH_TIME_CONTROL,
            ..Contestant::default()
        };
        let contestants = [self.folder.candidate(), self.folder.anchor()].map(contestant);
        let plan = Plan::between(contestants, self.folder.journal.number() as u64);
        let numbers: Vec<u32> = (0..2 * self.schedule.pairs)
            .filter(|number| !self.folder.journal.games.contains_key(number))
            .collect();
        self.begin(numbers.len() as u64);
        let (openings, interrupted) = (Openings::new(Vec::new(), &plan), AtomicBool::new(false));
        Runner::new(&plan, &openings, &interrupted).run(numbers.into_iter(), self.threads, |game| {
            self.folder.journal.record_game(game.number, game.played);
            self.folder.tick()?;
            let elo = self.folder.journal.present.pairs.elo();
            self.observer.advance(1, elo.map_or(String::new(), |elo| format!("Elo {elo}")));
            Ok(break_if(!self.schedule.wants_match_games(&self.folder.journal)))
        })
    }

    /// Only a clear loss undoes the rounds since the anchor. After an unclear one the anchor stays, so
    /// that a slow decline adds up until it shows. The match is saved before its result is carried out,
    /// so a kill in between only repeats the copies.
    fn finish_round(&mut self) -> io::Result<()> {
        self.folder.save()?;
        let elo = self.folder.journal.present.pairs.elo();
        let is_undone = elo.as_ref().is_some_and(|elo| elo.high < 0.0);
        let kept = if is_undone { self.folder.anchor() } else { self.folder.candidate() };
        let best = Network::load(&kept)?;
        best.save(&self.folder.best())?;
        if elo.is_some_and(|elo| elo.estimate >= 0.0) {
            best.save(&self.folder.anchor())?;
        }
        self.folder.journal.present.is_undone = is_undone;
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
