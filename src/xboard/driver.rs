//! Keeps the game, and decides after each event whether to think, ponder, analyse or rest.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fmt::Display;
use std::io;
use std::sync::mpsc;
use std::time::Instant;

use super::command::Command;
use super::thinker::Thinker;
use super::time_control::{Clocks, still_hold};
use super::{Event, reply};
use crate::chess::{Color, Game, Move, Position, Variant};
use crate::console::{Console, one_line};
use crate::engine::{Engine, EngineOption, Limits, Notice, Report, Signals};
use crate::notation::{is_null_move, parse_move};
use crate::util::files::excerpt;

/// What the GUI wants of the engine.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Watch,
    Play(Color),
    Analyse,
}

/// What the engine is doing.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Resting,
    Thinking { since: Instant },
    Pondering(Move),
    Analysing,
}

pub struct Driver<'a> {
    console: &'a Console,
    thinker: Thinker,
    /// Absent after a position was refused.
    game: Option<Game>,
    /// The games that null moves broke off, for taking those back.
    before_passes: Vec<Game>,
    /// We have claimed a result in this position.
    is_over: bool,
    variant: Variant,
    role: Role,
    activity: Activity,
    time: Clocks,
    /// Of the latest search.
    limits: Limits,
    posts: bool,
    remarks: bool,
    ponders: bool,
    /// The reply that our last search expects.
    expected: Option<Move>,
    excluded: Vec<Move>,
    latest: Option<Report>,
    /// Commands that wait until our move is made.
    waiting: VecDeque<Command>,
}

impl Driver<'_> {
    pub fn new(engine: Engine, console: &Console, events: mpsc::Sender<Event>) -> Driver<'_> {
        Driver {
            console,
            thinker: Thinker::new(engine, events),
            game: Some(Game::default()),
            before_passes: Vec::new(),
            is_over: false,
            variant: Variant::Standard,
            role: Role::Play(Color::Black),
            activity: Activity::Resting,
            time: Clocks::default(),
            limits: Limits::default(),
            posts: false,
            remarks: true,
            ponders: false,
            expected: None,
            excluded: Vec::new(),
            latest: None,
            waiting: VecDeque::new(),
        }
    }

    pub fn run(mut self, events: &mpsc::Receiver<Event>) -> io::Result<()> {
        let mut is_input_open = true;
        while (is_input_open || self.is_thinking())
            && let Ok(event) = events.recv()
        {
            match event {
                Event::Command(Command::Quit) => break,
                Event::Command(command) => self.receive(command),
                Event::InputClosed => is_input_open = false,
                Event::Lines(number, report) if self.thinker.is_current(number) => {
                    self.show(report)
                }
                Event::Finished(number) if self.thinker.is_current(number) => self.conclude(),
                Event::Lines(..) | Event::Finished(_) => {}
            }
            self.get_busy()?;
            while !self.is_thinking()
                && let Some(command) = self.waiting.pop_front()
            {
                self.obey(command);
                self.get_busy()?;
            }
        }
        Ok(())
    }

    fn is_thinking(&self) -> bool {
        matches!(self.activity, Activity::Thinking { .. })
    }

    fn receive(&mut self, command: Command) {
        match command {
            Command::MoveNow if self.is_thinking() => return self.thinker.signal(Signals::stop),
            // These take the move away from us, and any that a waiting command would have us make.
            Command::New | Command::Force | Command::Analyze if self.is_thinking() => {
                self.rest();
                while let Some(earlier) = self.waiting.pop_front() {
                    self.obey(earlier);
                }
                self.role = Role::Watch;
            }
            _ => {}
        }
        self.waiting.push_back(command);
    }

    fn rest(&mut self) {
        self.thinker.finish();
        self.activity = Activity::Resting;
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Protover => self.console.send(reply::features()),
            Command::Time(setting) => {
                self.time.set(&setting, self.game.as_ref().map_or(0, |game| game.moves().len()))
            }
            Command::NoRemarks => self.remarks = false,
            Command::Ping(number) => self.console.send(format_args!("pong {number}")),
            Command::Post(on) => self.posts = on,
            Command::Status => self.send_status(),
            Command::Hint => self.send_hint(),
            Command::Move { text, is_bare } => self.accept_move(&text, is_bare),
            Command::Invalid(kind, text) => {
                self.console.send(format_args!("Error ({kind}): {}", one_line(text)))
            }
            Command::MoveNow | Command::Nothing | Command::Quit => {}
            disruptive => {
                self.rest();
                self.obey_at_rest(disruptive);
            }
        }
    }

    fn obey_at_rest(&mut self, command: Command) {
        let mover = self.game.as_ref().map(|game| game.position().side_to_move());
        match command {
            Command::New => self.new_game(),
            Command::Variant(variant) => self.variant = variant,
            Command::Force if self.role == Role::Analyse => {}
            Command::Force | Command::Exit => self.role = Role::Watch,
            Command::Go => self.take_the_move(),
            Command::PlayOther => self.role = mover.map_or(Role::Watch, |mover| Role::Play(!mover)),
            Command::Analyze => self.role = Role::Analyse,
            Command::SetBoard(fen) => self.set_board(&fen),
            Command::TakeBack(plies) => self.take_back(plies),
            Command::Ponder(on) => {
                self.ponders = on;
                self.set_option("Ponder", on.to_string().as_ref());
            }
            Command::Consider(text, is_wanted) => self.consider(&text, is_wanted),
            Command::SetOption(name, value) => self.set_option(&name, &value),
            Command::Book => self.send_book(),
            _ => {}
        }
    }

    /// Unlike an `Error` line, this is shown to the user and forfeits no game.
    fn complain(&self, fault: impl Display) {
        self.console.send(format_args!("tellusererror {}", one_line(fault)));
    }

    fn remark(&self, text: impl Display) {
        if self.remarks {
            self.console.send(format_args!("# {}", one_line(text)));
        }
    }

    fn set_option(&mut self, name: &str, value: &OsStr) {
        let outcome = EngineOption::named(name)
            .and_then(|option| option.set(&mut self.thinker.engine(), value));
        match outcome {
            Ok(()) => {}
            Err(error) if error.is_missing_tablebase() => self.remark(error),
            Err(error) => self.complain(error),
        }
        self.pass_on_notices();
    }

    fn pass_on_notices(&mut self) {
        let notices = self.thinker.engine().take_notices();
        for notice in notices {
            match notice {
                Notice::Remark(text) => self.remark(text),
                Notice::Fault(text) => self.complain(text),
            }
        }
    }

    fn set_game(&mut self, game: Option<Game>) {
        (self.game, self.expected, self.latest, self.is_over) = (game, None, None, false);
        self.excluded.clear();
    }

    fn new_game(&mut self) {
        self.thinker.engine().new_game();
        self.time.new_game();
        self.before_passes.clear();
        self.variant = Variant::Standard;
        self.set_game(Some(Game::default()));
        if self.role != Role::Analyse {
            self.role = Role::Play(Color::Black);
        }
    }

    fn set_board(&mut self, fen: &str) {
        let position = Position::from_fen_as(fen, self.variant)
            .inspect_err(|error| self.complain(format_args!("Illegal position: {error}")));
        self.set_game(position.ok().map(Game::new));
        self.time.new_position();
        self.before_passes.clear();
        // A new position is no reason to move; that takes a `go` or the opponent's move.
        if let (Role::Play(_), Some(game)) = (self.role, &self.game) {
            self.role = Role::Play(!game.position().side_to_move());
        }
    }

    fn take_back(&mut self, plies: usize) {
        let earlier_plies =
            self.before_passes.iter().rev().take(plies).map(|game| game.moves().len() + 1);
        let Some(mut game) = self
            .game
            .clone()
            .filter(|game| game.moves().len() + earlier_plies.sum::<usize>() >= plies)
        else {
            return self.console.send("Error (no move to take back): undo");
        };
        for _ in 0..plies {
            if game.undo().is_none() {
                game = self.before_passes.pop().unwrap_or(game);
            }
        }
        self.set_game(Some(game));
    }

    fn take_the_move(&mut self) {
        let Some(game) = &self.game else { return self.complain("Illegal position") };
        (self.role, self.is_over) = (Role::Play(game.position().side_to_move()), false);
        if let Some(outcome) = game.outcome().filter(|_| !game.position().has_legal_move()) {
            self.console.send(reply::result(outcome));
        }
    }

    fn read_move(&self, text: &str) -> Option<Move> {
        parse_move(self.game.as_ref()?.position(), text).ok()
    }

    fn accept_move(&mut self, text: &str, is_bare: bool) {
        if is_null_move(text) && self.may_pass() {
            return self.pass();
        }
        let Some(mv) = self.read_move(text) else {
            let is_command =
                is_bare && !text.contains(|symbol: char| symbol.is_ascii_digit() || symbol == '-');
            let kind = if is_command { "Error (unknown command)" } else { "Illegal move" };
            return self.console.send(format_args!("{kind}: {}", one_line(excerpt(text))));
        };
        self.play(mv);
        if matches!(self.role, Role::Play(_)) {
            self.claim_result();
        }
        // A search that pondered on another clock starts again, and finds its work in the table.
        let is_on_time = self
            .game
            .as_ref()
            .is_some_and(|game| still_hold(&self.limits, &self.time.limits(game)));
        if self.activity == Activity::Pondering(mv) && is_on_time && !self.is_over {
            self.thinker.signal(Signals::ponder_hit);
            self.activity = Activity::Thinking { since: Instant::now() };
        } else {
            self.rest();
        }
    }

    /// A null move is for analysis, never for a game.
    fn may_pass(&self) -> bool {
        !matches!(self.role, Role::Play(_))
            && self.game.as_ref().is_some_and(|game| !game.position().in_check())
    }

    fn pass(&mut self) {
        self.rest();
        let passed = self.game.as_ref().map(|game| Game::new(game.position().after_null_move()));
        self.before_passes.extend(self.game.take());
        self.set_game(passed);
    }

    fn play(&mut self, mv: Move) {
        let game = self.game.take().and_then(|mut game| game.play(mv).ok().map(|()| game));
        self.set_game(game);
    }

    fn claim_result(&mut self) {
        if let Some(outcome) = self.game.as_ref().and_then(Game::outcome) {
            self.console.send(reply::result(outcome));
            self.is_over = true;
        }
    }

    fn consider(&mut self, text: &str, is_wanted: bool) {
        let all =
            self.game.as_ref().filter(|_| text == "all").map(|game| game.position().legal_moves());
        let Some(moves) = all.or(self.read_move(text).map(|mv| vec![mv])) else {
            return self.console.send(format_args!("Illegal move: {}", one_line(excerpt(text))));
        };
        self.excluded.retain(|mv| !moves.contains(mv));
        self.excluded.extend(moves.into_iter().filter(|_| !is_wanted));
    }

    /// Starts whatever search the role calls for, unless one is running.
    fn get_busy(&mut self) -> io::Result<()> {
        let Some(game) = self.game.as_ref().filter(|_| self.activity == Activity::Resting) else {
            return Ok(());
        };
        let (mut game, mut moves) = (game.clone(), game.position().legal_moves());
        let (activity, limits, signals) = match (self.role, self.expected) {
            (Role::Analyse, _) => {
                moves.retain(|mv| !self.excluded.contains(mv));
                (
                    Activity::Analysing,
                    Limits { root_moves: moves.clone(), ..Limits::default() },
                    Signals::default(),
                )
            }
            _ if self.is_over => return Ok(()),
            (Role::Play(color), _) if color == game.position().side_to_move() => (
                Activity::Thinking { since: Instant::now() },
                self.time.limits(&game),
                Signals::default(),
            ),
            (Role::Play(_), Some(expected)) if self.ponders && game.play(expected).is_ok() => {
                moves = game.position().legal_moves();
                (Activity::Pondering(expected), self.time.limits(&game), Signals::pondering())
            }
            _ => return Ok(()),
        };
        if !moves.is_empty() {
            (self.activity, self.limits) = (activity, limits.clone());
            self.thinker.start(game, limits, signals)?;
        }
        Ok(())
    }

    fn show(&mut self, report: Report) {
        let is_wanted = self.activity == Activity::Analysing || self.posts && self.is_thinking();
        if let Some(game) = self.game.as_ref().filter(|_| is_wanted) {
            self.console.send(reply::thinking(&report, game, self.time.node_rate));
        }
        self.latest = Some(report);
    }

    /// The search has ended by itself. An analysis then has nothing more to do, but stays on.
    fn conclude(&mut self) {
        let Some(report) = self.thinker.finish() else { return };
        let line = report.best().moves.clone();
        self.pass_on_notices();
        self.show(report);
        if let (Activity::Thinking { since }, Some(game), Some(&mv)) =
            (self.activity, &self.game, line.first())
        {
            // The interface may pass the move on at once, and a claim after it would come too late.
            if game.followed_by(mv).outcome().is_some_and(|end| end.winner().is_none()) {
                self.console.send("offer draw");
            }
            self.console
                .send(format_args!("move {}", reply::move_text(game.position(), mv, self.variant)));
            self.time.charge(game, since.elapsed());
            self.play(mv);
            self.claim_result();
            (self.activity, self.expected) = (Activity::Resting, line.get(1).copied());
        }
    }

    fn send_status(&self) {
        if let (Activity::Analysing, Some(report), Some(game)) =
            (self.activity, &self.latest, &self.game)
        {
            let moves = game.position().legal_moves().len();
            self.console.send(format_args!(
                "stat01: {} {} {} 0 {moves}",
                report.time.as_millis() / 10,
                report.nodes,
                report.depth
            ));
        }
    }

    fn send_hint(&self) {
        let analysed = self
            .latest
            .as_ref()
            .filter(|_| self.activity == Activity::Analysing)
            .and_then(Report::best_move);
        if let Some((game, mv)) = self.game.as_ref().zip(self.expected.or(analysed)) {
            self.console.send(format_args!(
                "Hint: {}",
                reply::move_text(game.position(), mv, self.variant)
            ));
        }
    }

    fn send_book(&mut self) {
        if let Some(game) = &self.game {
            let moves = self.thinker.engine().book_moves(game);
            self.console.send(reply::book_moves(game.position(), &moves));
        }
    }
}
