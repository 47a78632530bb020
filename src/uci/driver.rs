//! Carries out commands on the engine, one after another.

use std::ffi::OsStr;
use std::fmt::Display;
use std::sync::mpsc;

use super::command::{Command, Go, PositionText};
use super::listener::{Order, Ticket};
use super::reply;
use crate::book::OpeningName;
use crate::chess::{Counting, Game, Perft, Position, Variant};
use crate::console::{Console, Throttle};
use crate::engine::{Engine, EngineOption, Kind, Notice, OptionError, Progress, Report, Signals};
use crate::notation;

pub struct Driver<'a> {
    engine: Engine,
    console: &'a Console,
    /// Absent after a position was refused: the one before it must not be searched in its place.
    game: Option<Game>,
    is_debugging: bool,
    /// How moves and FENs are written, and whether scores come with their chances.
    variant: Variant,
    shows_chances: bool,
}

impl Driver<'_> {
    pub fn new(engine: Engine, console: &Console) -> Driver<'_> {
        Driver {
            engine,
            console,
            game: Some(Game::default()),
            is_debugging: false,
            variant: Variant::Standard,
            shows_chances: false,
        }
    }

    pub fn run(mut self, orders: mpsc::Receiver<Order>) {
        for (command, ticket) in orders {
            match command {
                Command::Uci => self.console.send(reply::identity()),
                Command::Debug(on) => self.is_debugging = on,
                Command::IsReady => self.console.send("readyok"),
                Command::SetOption { name, value } => self.set_option(&name, &value),
                Command::NewGame => self.engine.new_game(),
                Command::Position(text) => self.set_position(text),
                Command::Go(go) => self.go(&go, &ticket),
                Command::Perft(depth) => self.perft(depth, &ticket),
                Command::Display => self.show(|_, game| reply::diagram(game)),
                Command::Eval => self.show(|engine, game| engine.explain(game.position())),
                Command::Help => self.console.send(reply::HELP),
                Command::Invalid(fault) => self.complain(fault),
                Command::Quit => return,
                Command::Stop | Command::PonderHit | Command::Nothing => {}
            }
        }
    }

    fn complain(&self, fault: impl Display) {
        self.console.send(reply::error(fault));
    }

    fn debug(&self, message: impl Display) {
        if self.is_debugging {
            self.console.send(format_args!("info string {message}"));
        }
    }

    fn set_option(&mut self, name: &str, value: &OsStr) {
        // Cute Chess names the opponent whether or not the engine asks.
        if name.eq_ignore_ascii_case("UCI_Opponent") {
            return;
        }
        match EngineOption::named(name).and_then(|option| self.apply(&option, value)) {
            Ok(()) => self.debug(format_args!("{name} is set")),
            Err(error) => self.complain(error),
        }
        self.pass_on_notices();
    }

    fn apply(&mut self, option: &EngineOption, value: &OsStr) -> Result<(), OptionError> {
        match (&option.kind, option.name) {
            (Kind::Notation, "UCI_ShowWDL") => self.shows_chances = option.switch(value)?,
            (Kind::Notation, _) if option.switch(value)? => self.variant = Variant::Chess960,
            (Kind::Notation, _) => self.variant = Variant::Standard,
            _ => option.set(&mut self.engine, value)?,
        }
        Ok(())
    }

    fn pass_on_notices(&mut self) {
        for notice in self.engine.take_notices() {
            match notice {
                Notice::Remark(text) => self.console.send(format_args!("info string {text}")),
                Notice::Fault(text) => self.complain(text),
            }
        }
    }

    fn set_position(&mut self, text: Result<PositionText, String>) {
        self.game = text
            .and_then(|text| self.read_game(&text))
            .inspect_err(|fault| self.complain(fault))
            .ok();
        if let Some(game) = &self.game {
            self.debug(format_args!("position {:?}", game.position()));
        }
    }

    fn read_game(&self, text: &PositionText) -> Result<Game, String> {
        let start = text.fen.as_ref().map(|fen| Position::from_fen_as(fen, self.variant));
        let start = start.transpose().map_err(|error| format!("bad FEN: {error}"))?;
        let mut game = Game::new(start.unwrap_or_else(Position::start));
        notation::play_moves(&mut game, text.moves.split_whitespace())
            .map_err(|error| error.to_string())?;
        Ok(game)
    }

    /// The game, or a complaint that there is none.
    fn game(&self) -> Option<Game> {
        if self.game.is_none() {
            self.complain("there is no position, since the last one was refused");
        }
        self.game.clone()
    }

    fn show(&mut self, describe: impl FnOnce(&mut Engine, &Game) -> String) {
        if let Some(game) = self.game() {
            self.console.send(describe(&mut self.engine, &game));
        }
    }

    fn go(&mut self, go: &Go, ticket: &Ticket) {
        go.faults.iter().for_each(|fault| self.complain(fault));
        let report = self.game().map(|game| self.search(&game, go, ticket));
        let (variant, shows_chances) = (self.variant, self.shows_chances);
        let tell_result = || {
            report
                .iter()
                .for_each(|report| self.console.send(reply::info(report, variant, shows_chances)))
        };
        let may_answer = |signals: &Signals| !go.is_infinite() && !signals.is_pondering();
        // Some GUIs heed no score that came before `ponderhit`, so one that must wait comes twice.
        if !may_answer(&ticket.signals) && !ticket.signals.is_stopped() {
            tell_result();
            ticket.signals.wait_until(may_answer);
        }
        tell_result();
        ticket.close();
        self.console.send(reply::best_move(report.as_ref(), self.variant));
    }

    fn search(&mut self, game: &Game, go: &Go, ticket: &Ticket) -> Report {
        let (position, variant, console) = (game.position(), self.variant, self.console);
        let mut limits = go.limits(position.side_to_move());
        limits.root_moves = go
            .search_moves
            .iter()
            .filter_map(|text| notation::parse_move(position, text).ok())
            .collect();
        if let Some(name) = OpeningName::at(position) {
            console.send(format_args!("info string Opening: {name}"));
        }
        self.debug(format_args!("searching with {limits:?}"));
        let (mut throttle, shows_chances) = (Throttle::default(), self.shows_chances);
        let report =
            self.engine.search_with(game, &limits, &ticket.signals, |progress| match progress {
                Progress::Lines(report) if throttle.admits(report) => {
                    console.send(reply::info(report, variant, shows_chances))
                }
                Progress::Lines(_) => {}
                Progress::CurrentMove { depth, mv, number } => {
                    console.send(reply::current_move(depth, mv, number, variant))
                }
            });
        self.pass_on_notices();
        if report.is_from_book {
            console.send("info string Book move");
        }
        report
    }

    fn perft(&self, depth: u8, ticket: &Ticket) {
        let counted = self.game().map(|game| {
            let perft = Perft::new(Counting::Bulk, self.engine.threads(), 0).unwrap_or_default();
            perft.divide(game.position(), depth, ticket.signals.stop_flag())
        });
        ticket.close();
        match counted {
            Some(Some(counts)) => self.console.send(reply::perft(&counts, depth, self.variant)),
            Some(None) => self.console.send("info string perft was stopped"),
            None => {}
        }
    }
}
