//! Turns a line from the GUI into a typed command. This needs no position, and so no engine.

use std::ffi::OsString;
use std::time::Duration;

use crate::chess::{Color, MAX_PERFT_DEPTH};
use crate::engine::{Clock, Limits};
use crate::util::files::{MAX_LINE, TextLine, excerpt};

#[derive(Debug, PartialEq)]
pub enum Command {
    Uci,
    Debug(bool),
    IsReady,
    SetOption {
        name: String,
        value: OsString,
    },
    NewGame,
    /// A faulty one must still displace the position before it, so it carries its own error.
    Position(Result<PositionText, String>),
    Go(Box<Go>),
    Perft(u8),
    Stop,
    PonderHit,
    Quit,
    Display,
    Eval,
    Help,
    /// A blank line, or `register`.
    Nothing,
    Invalid(String),
}

#[derive(Debug, PartialEq)]
pub struct PositionText {
    /// Absent for the start position.
    pub fen: Option<String>,
    pub moves: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct Go {
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    limits: Limits,
    infinite: bool,
    pub ponder: bool,
    pub search_moves: Vec<String>,
    /// A `go` must be answered even if parts of it make no sense.
    pub faults: Vec<String>,
}

const GO_FLAGS: [&str; 3] = ["infinite", "ponder", "searchmoves"];
const GO_NUMBERS: [&str; 9] =
    ["wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate"];

/// Splits off the first word.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

/// The text before and after the first time that `keyword` stands as a word.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim(), after.trim());
        }
        rest = after;
    }
    (text.trim(), "")
}

impl Command {
    pub fn parse(line: &TextLine) -> Command {
        if line.is_too_long {
            return Command::overlong(&line.text);
        }
        // The protocol asks that unknown words in front of a command be passed over.
        let mut rest = line.text.trim();
        while !rest.is_empty() {
            let (word, arguments) = first_word(rest);
            let is_first = rest.len() == line.text.trim().len();
            match Command::named(&word.to_ascii_lowercase(), arguments, line) {
                Some(Command::Display | Command::Eval | Command::Help) if !is_first => {}
                Some(command) => return command,
                None => {}
            }
            rest = arguments;
        }
        match line.text.trim() {
            "" => Command::Nothing,
            text => Command::Invalid(format!("unknown command {:?}; try help", excerpt(text))),
        }
    }

    fn overlong(start: &str) -> Command {
        let fault = format!("a line is over {MAX_LINE} bytes long");
        match first_word(start).0 {
            "position" => Command::Position(Err(fault)),
            "go" => Command::Go(Box::new(Go { faults: vec![fault], ..Go::default() })),
            _ => Command::Invalid(fault),
        }
    }

    fn named(word: &str, arguments: &str, line: &TextLine) -> Option<Command> {
        Some(match word {
            "uci" => Command::Uci,
            "debug" => Command::Debug(first_word(arguments).0 != "off"),
            "isready" => Command::IsReady,
            "setoption" => parse_option(arguments, line),
            "ucinewgame" => Command::NewGame,
            "position" => Command::Position(parse_position(arguments)),
            "go" if first_word(arguments).0 == "perft" => parse_perft(first_word(arguments).1),
            "go" => Command::Go(Box::new(Go::parse(arguments))),
            "perft" => parse_perft(arguments),
            "stop" => Command::Stop,
            "ponderhit" => Command::PonderHit,
            "quit" => Command::Quit,
            "d" => Command::Display,
            "eval" => Command::Eval,
            "help" => Command::Help,
            "register" => Command::Nothing,
            _ => return None,
        })
    }
}

fn parse_option(arguments: &str, line: &TextLine) -> Command {
    let (keyword, rest) = first_word(arguments);
    if !keyword.eq_ignore_ascii_case("name") {
        return Command::Invalid("setoption takes: name NAME value VALUE".to_owned());
    }
    let (name, value) = split_at_word(rest, "value");
    Command::SetOption { name: name.to_owned(), value: line.as_path(value) }
}

fn parse_position(arguments: &str) -> Result<PositionText, String> {
    let (setup, moves) = split_at_word(arguments, "moves");
    let fen = match first_word(setup) {
        ("startpos", "") => None,
        ("startpos", extra) => {
            return Err(format!("expected moves after startpos, not {:?}", excerpt(extra)));
        }
        ("fen", fen) => Some(fen.to_owned()),
        _ => return Err("position takes startpos or fen FEN, and then moves".to_owned()),
    };
    Ok(PositionText { fen, moves: moves.to_owned() })
}

fn parse_perft(arguments: &str) -> Command {
    match arguments.trim().parse() {
        Ok(depth @ 0..=MAX_PERFT_DEPTH) => Command::Perft(depth),
        _ => Command::Invalid(format!(
            "perft takes a depth from 0 to {MAX_PERFT_DEPTH}, not {:?}",
            excerpt(arguments)
        )),
    }
}

impl Go {
    fn parse(arguments: &str) -> Go {
        let mut go = Go::default();
        let mut words = arguments.split_whitespace().peekable();
        let is_argument = |word: &&str| !GO_FLAGS.contains(word) && !GO_NUMBERS.contains(word);
        while let Some(word) = words.next() {
            match word {
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => go
                    .search_moves
                    .extend(std::iter::from_fn(|| words.next_if(is_argument)).map(str::to_owned)),
                _ if GO_NUMBERS.contains(&word) => {
                    go.set_number(word, words.next_if(is_argument).unwrap_or(""))
                }
                _ => go.faults.push(format!("go does not take {:?}", excerpt(word))),
            }
        }
        go.faults.truncate(4);
        go
    }

    /// Numbers may be negative, fractional or huge. They are brought into range.
    fn set_number(&mut self, keyword: &str, text: &str) {
        let Some(number) = text.parse::<f64>().ok().filter(|number| !number.is_nan()) else {
            return self
                .faults
                .push(format!("{keyword} must be a number, not {:?}", excerpt(text)));
        };
        let time = Duration::from_millis(number as u64);
        match keyword {
            "wtime" => self.times[Color::White] = Some(time),
            "btime" => self.times[Color::Black] = Some(time),
            "winc" => self.increments[Color::White] = time,
            "binc" => self.increments[Color::Black] = time,
            "movestogo" => self.moves_to_go = Some(number as u32).filter(|&moves| moves > 0),
            "movetime" => self.limits.move_time = Some(time),
            "depth" => self.limits.depth = Some(number as u32),
            "nodes" => self.limits.nodes = Some(number as u64),
            _ => self.limits.mate = Some(number as u32),
        }
    }

    fn has_no_limit(&self) -> bool {
        self.times == [None; 2] && self.limits.are_absent()
    }

    /// Whether the answer must wait for `stop`.
    pub fn is_infinite(&self) -> bool {
        self.infinite || self.has_no_limit() && self.faults.is_empty()
    }

    pub fn limits(&self, mover: Color) -> Limits {
        if self.has_no_limit() && !self.is_infinite() {
            // The limit was unreadable. A poor move is better than one that never comes.
            return Limits::depth(1);
        }
        // With only the opponent's clock given, ours is taken to be like it.
        let side = if self.times[mover].is_some() { mover } else { !mover };
        let clock = |remaining| Clock {
            remaining,
            increment: self.increments[side],
            moves_to_go: self.moves_to_go,
        };
        Limits {
            clock: self.times[side].filter(|_| !self.infinite).map(clock),
            is_analysis: self.infinite,
            ..self.limits.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Command {
        Command::parse(&TextLine { text: text.to_owned(), ..TextLine::default() })
    }

    fn go(text: &str) -> Go {
        let Command::Go(go) = parse(text) else { panic!("{text} is a go") };
        *go
    }

    #[test]
    fn an_option_value_is_kept_whole() {
        let expected = Command::SetOption {
            name: "Debug Log File".into(),
            value: "C:\\my  value\\é.log".into(),
        };
        assert_eq!(parse("setoption name Debug Log File value C:\\my  value\\é.log"), expected);
    }

    #[test]
    fn clocks_may_be_negative_or_missing() {
        let clock = |text, mover| go(text).limits(mover).clock.unwrap();
        assert_eq!(
            clock("go wtime 1000 btime -170 movestogo -5", Color::Black),
            Clock::new(Duration::ZERO, Duration::ZERO)
        );
        assert_eq!(clock("go wtime 100", Color::Black).remaining, Duration::from_millis(100));
    }

    #[test]
    fn only_a_go_with_no_limit_at_all_is_infinite() {
        assert!(go("go").is_infinite() && go("go searchmoves e2e4").is_infinite());
        assert!(!go("go searchmoves e2e4 depth 3").is_infinite());
        assert_eq!(go("go depth many").limits(Color::White), Limits::depth(1));
        assert!(!go("go dept 3").is_infinite() && go("go dept 3").faults[0].contains("\"dept\""));
    }

    #[test]
    fn unknown_words_before_a_command_are_passed_over() {
        assert_eq!(parse("joho debug on"), Command::Debug(true));
        assert!(matches!(parse("what does d do"), Command::Invalid(_)));
    }

    proptest! {
        #![proptest_config(crate::chess::testing::seeded())]

        #[test]
        fn whatever_follows_it_a_position_or_a_go_stays_one(tail in "( (moves|fen|depth|wtime|searchmoves|-?[0-9]{1,25}|\\PC{0,6})){0,8}") {
            prop_assert!(matches!(parse(&format!("position{tail}")), Command::Position(_)), "{tail}");
            let faults = go(&format!("go{tail}")).faults;
            prop_assert!(faults.len() <= 4);
        }
    }
}
