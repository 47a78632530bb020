//! `caponier perft`, with what needs another engine.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, bail};

use super::interrupt;
use crate::chess::{Game, Move, Perft, Position, Variant};
use crate::notation::lan;
use crate::tools::matches::contestant::Contestant;
use crate::tools::matches::player::{Player, Silence};

/// An engine is thought to have hung if it counts fewer sequences a second than this.
const SLOWEST_COUNT: u64 = 20_000;
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

/// Count the move sequences of a given length, to check and time a move generator
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier perft 6
  caponier perft 4 --moves e4 e5 --divide
  caponier perft 4 \"4k3/8/8/8/8/8/8/4K2R w K\" --stats
  caponier perft 5 --against ./my-engine
  caponier perft 5 --suite positions.epd --threads 4")]
#[group(id = "perft-with-tools")]
pub struct Arguments {
    #[command(flatten)]
    own: crate::commands::perft::Arguments,
    /// Find the first position where this UCI engine's `go perft` differs; written as for `match`
    #[arg(long, value_name = "ENGINE", conflicts_with_all = ["divide", "stats"])]
    against: Option<Contestant>,
}

/// The count under each move, by the move's text.
type Counts = BTreeMap<String, u64>;

struct Comparison<'a> {
    perft: Perft,
    player: Player<'a>,
    variant: Variant,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let Some(engine) = &self.against else { return self.own.run() };
        let (starts, interrupted) = (self.own.starts()?, interrupt::flag()?);
        let needs_chess960 = starts.iter().any(|game| game.start().needs_chess960());
        let mut comparison = Comparison {
            perft: self.own.perft()?,
            player: Player::start(engine, needs_chess960, None, &interrupted)?,
            variant: if needs_chess960 { Variant::Chess960 } else { Variant::Standard },
        };
        for game in starts {
            // The shortest way to a fault is the easiest to follow, and the quickest to find.
            for depth in 1..=self.own.depth {
                if let Some(finding) = comparison.descend(game.clone(), depth)? {
                    write!(io::stdout(), "{finding}")?;
                    bail!("{} counts differently at depth {depth}", comparison.player.name);
                }
            }
        }
        let name = &comparison.player.name;
        Ok(writeln!(io::stdout(), "{name} agrees on every count up to depth {}", self.own.depth)?)
    }
}

impl Comparison<'_> {
    /// What to tell of the first position below this one where the two differ.
    fn descend(&mut self, mut game: Game, depth: u8) -> anyhow::Result<Option<String>> {
        let position = game.position().clone();
        let divided =
            self.perft.divide(&position, depth, &AtomicBool::new(false)).unwrap_or_default();
        let ours: Counts =
            divided.iter().map(|&(mv, count)| (lan(mv, self.variant), count)).collect();
        let theirs = self.their_counts(&game, depth, ours.values().sum())?;
        if !ours.keys().eq(theirs.keys()) {
            let difference = difference(&ours, &theirs);
            return Ok(Some(self.place(&game) + &difference + &self.hint(&game, &ours)?));
        }
        let differs = |&&(mv, count): &&(Move, u64)| theirs[&lan(mv, self.variant)] != count;
        let Some(&(mv, count)) = divided.iter().filter(differs).min_by_key(|(_, count)| *count)
        else {
            return Ok(None);
        };
        let (place, text) = (self.place(&game), lan(mv, self.variant));
        game.play(mv)?;
        let deeper = if depth > 1 { self.descend(game, depth - 1)? } else { None };
        Ok(deeper.or_else(|| {
            Some(format!(
                "{place}At depth {depth} it counts {} under {text}, where there are {count}, \
                 and no position below shows why.\n\
                 That suggests a move that it takes back wrongly, lists twice, or finds in a hash table.\n",
                theirs[&text]
            ))
        }))
    }

    fn position_command(&self, game: &Game) -> String {
        let moves: Vec<_> = game.moves().iter().map(|&mv| lan(mv, self.variant)).collect();
        let joint = if moves.is_empty() { "" } else { " moves " };
        format!("position fen {}{joint}{}", game.start().fen(), moves.join(" "))
    }

    fn place(&self, game: &Game) -> String {
        let position = game.position();
        format!(
            "{position}\n\nFEN: {}\nReached by: {}\n",
            position.fen(),
            self.position_command(game)
        )
    }

    /// Tells a fault in making moves from one in generating them.
    fn hint(&mut self, game: &Game, ours: &Counts) -> anyhow::Result<String> {
        let afresh = Game::new(Position::clone(game.position()));
        let is_right =
            !game.moves().is_empty() && self.their_counts(&afresh, 1, 0)?.keys().eq(ours.keys());
        let hint = "Given the FEN alone it is right, so the fault is in how it makes the moves.\n";
        Ok(if is_right { hint.to_owned() } else { String::new() })
    }

    /// Engines end their counts with a total, each in its own words.
    fn their_counts(&mut self, game: &Game, depth: u8, expected: u64) -> anyhow::Result<Counts> {
        let request = format!("{}\ngo perft {depth}", self.position_command(game));
        let patience = LEAST_PATIENCE + Duration::from_secs(expected / SLOWEST_COUNT);
        let (mut counts, mut is_searching) = (Counts::new(), false);
        let answered = self.player.converse(&request, patience, |line| {
            is_searching = line.starts_with("bestmove") || line.starts_with("info depth");
            match counted_move(line) {
                Some((mv, count)) => *counts.entry(mv).or_default() += count,
                None => return is_searching || is_total(line),
            }
            false
        });
        let name = self.player.name.clone();
        match answered {
            Ok(_) if is_searching => {
                bail!("{name} searches instead of counting; it must know go perft")
            }
            Ok(_) => Ok(counts),
            Err(Silence::Interrupted) => bail!("interrupted"),
            Err(silence) => Err(anyhow::anyhow!("{}", self.player.last_words().join("\n")))
                .with_context(|| format!("{name} {silence} after\n{request}\nIts last words")),
        }
    }
}

/// A line such as `e2e4: 20`, `e2e4 20` or `e2e4 - 20`.
fn counted_move(line: &str) -> Option<(String, u64)> {
    let words: Vec<&str> = line
        .split(|symbol: char| !symbol.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let [.., mv, count] = words[..] else { return None };
    let is_move = matches!(
        mv.as_bytes(),
        [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', rest @ ..] if rest.len() <= 1
    );
    Some((mv.to_ascii_lowercase(), count.parse().ok().filter(|_| is_move)?))
}

/// A line such as `Nodes searched: 400`, `Total 400` or `400`.
fn is_total(line: &str) -> bool {
    let line = line.trim().to_ascii_lowercase();
    let is_named = ["nodes", "total"].iter().any(|word| line.contains(word));
    line.parse::<u64>().is_ok() || is_named && line.contains(|symbol: char| symbol.is_ascii_digit())
}

fn difference(ours: &Counts, theirs: &Counts) -> String {
    let only_in = |one: &Counts, other: &Counts, heading: &str| {
        let moves: Vec<&str> =
            one.keys().filter(|mv| !other.contains_key(*mv)).map(String::as_str).collect();
        if moves.is_empty() {
            String::new()
        } else {
            format!("{heading} moves: {}\n", moves.join(" "))
        }
    };
    only_in(ours, theirs, "Missing") + &only_in(theirs, ours, "Extra")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_engines_write_them() {
        for line in ["a7a8q: 20", "a7a8Q 20", " 3. a7a8q - 20", "info string a7a8q 20"] {
            assert_eq!(counted_move(line), Some(("a7a8q".to_owned(), 20)), "{line}");
        }
        for line in ["Nodes searched: 400", "total 400", "400"] {
            assert!(is_total(line) && counted_move(line).is_none(), "{line}");
        }
        assert!(!is_total("info string NNUE evaluation using nn-1.nnue") && !is_total(""));
    }
}
