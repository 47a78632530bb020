//! Plays the games of a match on several boards at once.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use super::contestant::Options;
use super::incident::Incident;
use super::plan::{Openings, Plan};
use super::player::Player;
use super::process::Transcript;
use super::referee::{Fault, GameEnd, Referee};
use super::standings::Played;
use crate::chess::{Color, Variant};
use crate::engine::Engine;
use crate::notation::pgn::PgnGame;
use crate::util::threads;

pub struct Finished<'a> {
    pub number: u32,
    pub played: Played,
    pub pgn: PgnGame,
    pub incident: Option<Incident>,
    /// Of all the engines.
    pub names: &'a [String],
}

pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub openings: &'a Openings,
    /// Raised by Ctrl-C, or by the runner itself once the match is decided.
    pub interrupted: &'a AtomicBool,
    /// Options that change from game to game: each engine's, by the game's number.
    pub options_for: Option<&'a (dyn Fn(u32) -> [Options; 2] + Sync)>,
    pub transcript: Option<Arc<Transcript>>,
}

/// The engine processes that play one game after another.
struct Seats<'a> {
    /// One for each engine. Only the two that play are taken, so a large field needs no more memory.
    seats: Vec<Option<Player<'a>>>,
    /// Checks generated openings.
    judge: Engine,
}

impl<'a> Runner<'a> {
    pub fn new(plan: &'a Plan, openings: &'a Openings, interrupted: &'a AtomicBool) -> Runner<'a> {
        Runner { plan, openings, interrupted, options_for: None, transcript: None }
    }

    /// Plays the games with these numbers, and hands each to `record` until that breaks off. Every
    /// engine has ended by the time this returns.
    pub fn run(
        &self,
        numbers: impl Iterator<Item = u32> + Send,
        concurrency: usize,
        mut record: impl FnMut(Finished) -> io::Result<ControlFlow<()>>,
    ) -> io::Result<()> {
        let (names, numbers) = (&self.roll_call()?, Mutex::new(numbers));
        let boards: Vec<_> =
            (0..concurrency).map(|_| self.set_up_board()).collect::<io::Result<_>>()?;
        let next_number = || numbers.lock().ok()?.next();
        threads::pool(concurrency)?.in_place_scope(|scope| {
            let (sender, results) = mpsc::channel();
            for mut board in boards {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    std::iter::from_fn(|| self.play(&mut board, next_number()?, names))
                        .all(|game| sender.send(game).is_ok());
                });
            }
            drop(sender);
            let last_word = results
                .iter()
                .map(|game| record(game?))
                .find(|flow| !matches!(flow, Ok(ControlFlow::Continue(()))));
            self.interrupted.fetch_or(last_word.is_some(), Relaxed);
            last_word.transpose().map(drop)
        })
    }

    fn start(&self, engine: usize) -> io::Result<Player<'a>> {
        let (contestant, chess960) =
            (&self.plan.contestants[engine], self.openings.need_chess960());
        Player::start(contestant, chess960, self.transcript.clone(), self.interrupted)
    }

    /// Every engine must start before any game does. Those that share a name are numbered.
    fn roll_call(&self) -> io::Result<Vec<String>> {
        let engines = 0..self.plan.contestants.len();
        let names: Vec<String> =
            engines.map(|engine| Ok(self.start(engine)?.name)).collect::<io::Result<_>>()?;
        let is_shared = |name: &String| names.iter().filter(|other| *other == name).count() > 1;
        let distinct = |(number, name): (usize, &String)| {
            if is_shared(name) { format!("{name} ({number})") } else { name.clone() }
        };
        Ok((1..).zip(&names).map(distinct).collect())
    }

    fn set_up_board(&self) -> io::Result<Seats<'a>> {
        let seats = self.plan.contestants.iter().map(|_| None).collect();
        Ok(Seats { seats, judge: Engine::with_hash(1)? })
    }

    /// An engine that cannot be started has played no game, so that is an error and not a loss.
    fn seat(&self, board: &mut Seats<'a>, pairing: [usize; 2]) -> io::Result<()> {
        for (engine, seat) in board.seats.iter_mut().enumerate() {
            seat.take_if(|_| !pairing.contains(&engine));
        }
        for engine in pairing {
            if board.seats[engine].is_none() {
                board.seats[engine] = Some(self.start(engine)?);
            }
        }
        Ok(())
    }

    /// Nothing, once the match is interrupted.
    fn play<'b>(
        &self,
        board: &mut Seats<'a>,
        number: u32,
        names: &'b [String],
    ) -> Option<io::Result<Finished<'b>>> {
        let (pairing, opening) = self.plan.fixture(number);
        if let Err(error) = self.seat(board, pairing) {
            return (!self.interrupted.load(Relaxed)).then_some(Err(error));
        }
        // Which of the pairing's two plays each colour.
        let sides = if number.is_multiple_of(2) { [0, 1] } else { [1, 0] };
        let engines = sides.map(|side| pairing[side]);
        let variant =
            if self.openings.need_chess960() { Variant::Chess960 } else { Variant::Standard };
        let time_controls = engines.map(|engine| self.plan.contestants[engine].time_control);
        let start = self.openings.for_pair(opening, &mut board.judge);
        let mut referee = Referee::new(start, time_controls, variant, self.plan.adjudicates);
        let [Some(white), Some(black)] = board.seats.get_disjoint_mut(engines).ok()? else {
            return None;
        };
        if let Some(options) = self.options_for.map(|options_for| options_for(number)) {
            white.set_options(&options[sides[Color::White]]);
            black.set_options(&options[sides[Color::Black]]);
        }
        let ending = referee.play([white, black])?;
        let incident = self.inquire(board, engines, &ending, &referee, names);
        let mut pgn = referee.pgn;
        ending.record_in(&mut pgn);
        pgn.tags.set("Round", &(number + 1).to_string());
        for color in Color::ALL {
            pgn.tags.set(&color.to_string(), &names[engines[color]]);
        }
        let half_points = ending.result.half_points(Color::ALL[sides[0]]);
        let played = Played {
            half_points,
            fault: ending.fault.map(|(_, fault)| fault),
            offender: ending.fault.filter(|_| half_points == 1).map(|(color, _)| sides[color]),
        };
        Some(Ok(Finished { number, played, pgn, incident, names }))
    }

    /// An engine that has gone wrong is started afresh for its next game.
    fn inquire(
        &self,
        board: &mut Seats,
        engines: [usize; 2],
        ending: &GameEnd,
        referee: &Referee,
        names: &[String],
    ) -> Option<Incident> {
        let (color, _) = ending.fault.filter(|&(_, fault)| fault != Fault::Time)?;
        let (engine, mut player) = (engines[color], board.seats[engines[color]].take()?);
        Some(Incident {
            engine: names[engine].clone(),
            what: ending.reason.clone(),
            fen: referee.position().fen(),
            last_words: player.last_words(),
            command_line: self.plan.contestants[engine].command_line(),
            replay: player.replay(),
        })
    }
}
