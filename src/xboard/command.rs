//! Turns a line from the GUI into a typed command.

use std::ffi::OsString;

use std::time::Duration;

use super::time_control::Setting;
use crate::chess::Variant;
use crate::util::files::{MAX_LINE, TextLine, excerpt};

#[derive(Debug, PartialEq)]
pub enum Command {
    Protover,
    New,
    Variant(Variant),
    /// `force`, or a `result`: play neither side.
    Force,
    Go,
    PlayOther,
    SetBoard(String),
    /// `is_bare` for a word without `usermove`, which may as well be an unknown command.
    Move {
        text: String,
        is_bare: bool,
    },
    Time(Setting),
    MoveNow,
    Ping(String),
    TakeBack(usize),
    Post(bool),
    Ponder(bool),
    Analyze,
    Exit,
    Status,
    /// A move or `all`, and whether the analysis is to consider it.
    Consider(String, bool),
    SetOption(String, OsString),
    /// The GUI wants no lines that start with `#`.
    NoRemarks,
    Hint,
    Book,
    Quit,
    Nothing,
    /// The kind of fault, and the command that has it.
    Invalid(&'static str, String),
}

impl Command {
    pub fn parse(line: &TextLine) -> Command {
        let text = line.text.trim();
        let (word, rest) = text
            .split_once(char::is_whitespace)
            .map_or((text, ""), |(word, rest)| (word, rest.trim()));
        if line.is_too_long && word != "setboard" {
            return Command::Invalid("line too long", format!("over {MAX_LINE} bytes"));
        }
        let option =
            |name: &str, value: &str| Command::SetOption(name.to_owned(), line.as_path(value));
        let invalid = |kind| Command::Invalid(kind, excerpt(text));
        match word {
            "protover" => Command::Protover,
            "new" => Command::New,
            "variant" if rest == "normal" => Command::Variant(Variant::Standard),
            "variant" if rest == "fischerandom" => Command::Variant(Variant::Chess960),
            "variant" => invalid("unsupported variant"),
            "force" | "result" => Command::Force,
            "go" => Command::Go,
            "playother" => Command::PlayOther,
            "setboard" => {
                Command::SetBoard(if line.is_too_long { String::new() } else { rest.to_owned() })
            }
            "usermove" => Command::Move { text: rest.to_owned(), is_bare: false },
            "level" | "st" | "sd" | "nps" | "time" => {
                time_setting(word, rest).map_or_else(|| invalid("bad number"), Command::Time)
            }
            "?" => Command::MoveNow,
            "ping" => Command::Ping(excerpt(rest)),
            "undo" => Command::TakeBack(1),
            "remove" => Command::TakeBack(2),
            "post" | "nopost" => Command::Post(word == "post"),
            "hard" | "easy" => Command::Ponder(word == "hard"),
            "analyze" => Command::Analyze,
            "exit" => Command::Exit,
            "." => Command::Status,
            "include" | "exclude" => Command::Consider(rest.to_owned(), word == "include"),
            "memory" => option("Hash", rest),
            "cores" => option("Threads", rest),
            "egtpath" => rest
                .strip_prefix("syzygy")
                .map_or(Command::Nothing, |path| option("SyzygyPath", path)),
            "option" => rest
                .split_once('=')
                .map_or_else(|| option(rest, ""), |(name, value)| option(name, value)),
            "rejected" if rest == "debug" => Command::NoRemarks,
            "hint" => Command::Hint,
            "bk" => Command::Book,
            "quit" => Command::Quit,
            "" | "xboard" | "accepted" | "rejected" | "random" | "computer" | "name" | "rating"
            | "draw" | "otim" | "ics" | "white" | "black" => Command::Nothing,
            _ if rest.is_empty() => Command::Move { text: word.to_owned(), is_bare: true },
            _ => invalid("unknown command"),
        }
    }
}

fn time_setting(word: &str, arguments: &str) -> Option<Setting> {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    // Clocks can be negative, and no time need be longer than a year.
    let seconds = |seconds: f64| Duration::from_secs_f64(seconds.clamp(0.0, 3e7));
    Some(match (word, &arguments.split_whitespace().collect::<Vec<_>>()[..]) {
        ("level", &[moves, base, increment]) => {
            // Later periods may follow after a plus; the GUI sends each one's time when it comes.
            let base = base.split('+').next()?;
            let (minutes, extra) = base.split_once(':').unwrap_or((base, "0"));
            let base = seconds(60.0 * number(minutes)? + number(extra)?);
            Setting::Level {
                moves: number(moves)? as u32,
                base,
                increment: seconds(number(increment)?),
            }
        }
        ("st", &[time]) => Setting::PerMove(seconds(number(time)?)),
        ("sd", &[depth]) => Setting::Depth(number(depth)? as u32),
        ("nps", &[rate]) => Setting::NodeRate(number(rate)? as u64),
        ("time", &[centiseconds]) => Setting::Remaining(seconds(number(centiseconds)? / 100.0)),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Command {
        Command::parse(&TextLine { text: text.to_owned(), ..TextLine::default() })
    }

    #[test]
    fn times_may_have_minutes_fractions_and_signs() {
        let level = Setting::Level {
            moves: 40,
            base: Duration::from_secs(90),
            increment: Duration::from_millis(250),
        };
        assert_eq!(parse("level 40 1:30 0.25"), Command::Time(level));
        assert_eq!(parse("time -12"), Command::Time(Setting::Remaining(Duration::ZERO)));
        assert_eq!(parse("st nan"), Command::Invalid("bad number", "st nan".into()));
    }

    proptest! {
        #![proptest_config(crate::chess::testing::seeded())]

        #[test]
        fn a_time_is_read_if_it_is_a_number_and_named_if_not(number in 0..100_000_u64, junk in "[g-hj-z#é]{1,6}") {
            prop_assert_eq!(parse(&format!("st {number}")), Command::Time(Setting::PerMove(Duration::from_secs(number))));
            let text = format!("level 0 {number}{junk} 0");
            prop_assert_eq!(parse(&text), Command::Invalid("bad number", text));
        }
    }
}
