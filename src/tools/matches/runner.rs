//! Plays the games of a match on several boards at once.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

use super::plan::{Openings, Options, Plan};
use super::player::Player;
use super::referee::{Fault, GameEnd, Referee};
use super::standings::Played;
use crate::chess::{Color, Variant};
use crate::engine::Engine;
use crate::notation::pgn::PgnGame;
use crate::util::threads;

pub struct Finished {
    pub number: u32,
    pub played: Played,
    pub pgn: PgnGame,
}

pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub openings: &'a Openings,
    /// Raised by Ctrl-C, or by the runner itself once the match is decided.
    pub interrupted: &'a AtomicBool,
    /// Options that change from game to game: each engine's, by the game's number.
    pub options_for: Option<&'a (dyn Fn(u32) -> [Options; 2] + Sync)>,
}

/// The two engine processes that play one game after another.
struct Seats<'a> {
    /// A seat is empty after its engine has crashed or hung.
    seats: [Option<Player<'a>>; 2],
    names: [String; 2],
    /// Checks generated openings.
    judge: Engine,
}

impl<'a> Runner<'a> {
    /// Plays the games with these numbers, and hands each to `record` until that breaks off. Every
    /// engine has ended by the time this returns.
    pub fn run(
        &self,
        numbers: impl Iterator<Item = u32> + Send,
        concurrency: usize,
        mut record: impl FnMut(Finished) -> io::Result<ControlFlow<()>>,
    ) -> io::Result<()> {
        let boards: Vec<_> =
            (0..concurrency).map(|_| self.set_up_board()).collect::<io::Result<_>>()?;
        let numbers = Mutex::new(numbers);
        let next_number = || numbers.lock().ok()?.next();
        threads::pool(concurrency)?.in_place_scope(|scope| {
            let (sender, results) = mpsc::channel();
            for mut board in boards {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    std::iter::from_fn(|| self.play(&mut board, next_number()?))
                        .all(|game| sender.send(game).is_ok());
                });
            }
            drop(sender);
            let last_word = results
                .iter()
                .map(&mut record)
                .find(|flow| !matches!(flow, Ok(ControlFlow::Continue(()))));
            self.interrupted.fetch_or(last_word.is_some(), Relaxed);
            last_word.transpose().map(drop)
        })
    }

    fn start(&self, engine: usize) -> io::Result<Player<'a>> {
        Player::start(
            &self.plan.contestants[engine],
            self.openings.need_chess960(),
            self.interrupted,
        )
    }

    fn set_up_board(&self) -> io::Result<Seats<'a>> {
        let players = [self.start(0)?, self.start(1)?];
        let mut names = players.each_ref().map(|player| player.name.clone());
        if names[0] == names[1] {
            names = [1, 2].map(|number| format!("{} ({number})", names[0]));
        }
        Ok(Seats { seats: players.map(Some), names, judge: Engine::with_hash(1)? })
    }

    fn play(&self, board: &mut Seats<'a>, number: u32) -> Option<Finished> {
        // Which engine plays each colour.
        let engines = if number.is_multiple_of(2) { [0, 1] } else { [1, 0] };
        let variant =
            if self.openings.need_chess960() { Variant::Chess960 } else { Variant::Standard };
        let time_controls = engines.map(|engine| self.plan.contestants[engine].time_control);
        let start = self.openings.for_pair(number / 2, &mut board.judge);
        let mut referee = Referee::new(start, time_controls, variant, self.plan.adjudicates);
        for (engine, seat) in board.seats.iter_mut().enumerate() {
            *seat = seat.take().or_else(|| self.start(engine).ok());
        }
        let changing = self.options_for.into_iter().flat_map(|options_for| options_for(number));
        for (seat, options) in board.seats.iter().zip(changing) {
            seat.iter().for_each(|player| player.set_options(&options));
        }
        let ending = match board.seats.get_disjoint_mut(engines).ok()? {
            _ if self.interrupted.load(Relaxed) => return None,
            [Some(white), Some(black)] => referee.play([white, black])?,
            [None, _] => GameEnd::forfeit(Color::White, Fault::Crash, ""),
            [_, None] => GameEnd::forfeit(Color::Black, Fault::Crash, ""),
        };
        if let Some((loser, Fault::Crash | Fault::Hang)) = ending.fault {
            board.seats[engines[loser]] = None;
        }
        let mut pgn = referee.pgn;
        ending.record_in(&mut pgn);
        pgn.tags.set("Event", &format!("{} v {}", time_controls[0], time_controls[1]));
        pgn.tags.set("Round", &(number + 1).to_string());
        Color::ALL
            .into_iter()
            .for_each(|color| pgn.tags.set(&color.to_string(), &board.names[engines[color]]));
        let half_points = ending.result.half_points(Color::ALL[engines[0]]);
        Some(Finished {
            number,
            played: Played {
                half_points,
                fault: ending.fault.map(|(_, fault)| fault),
                offender: ending
                    .fault
                    .filter(|_| half_points == 1)
                    .map(|(color, _)| engines[color]),
            },
            pgn,
        })
    }
}
