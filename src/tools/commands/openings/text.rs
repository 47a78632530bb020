//! A player's openings with one colour, for a person to read.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use super::{Adherence, GameDeparture, Survey};
use crate::chess::Key;
use crate::notation::numbered_line;
use crate::tools::openings::repertoire::Leaver;
use crate::tools::openings::tree::{Branch, Fork};
use crate::tools::openings::{Line, Record};

/// A move with more games than this does not list them.
const MAX_GAMES_LISTED: usize = 3;
const MOVE_WIDTH: usize = 36;

fn percent(record: &Record) -> String {
    record.score.map_or("-".to_owned(), |score| format!("{:.0}%", 100.0 * score))
}

fn named(Line { line, opening, .. }: &Line) -> String {
    opening.as_ref().map_or(line.clone(), |name| format!("{line}  {name}"))
}

impl Display for Survey<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Survey { player, color, record, .. } = self;
        let Record { games, wins, draws, losses, .. } = record;
        writeln!(
            f,
            "{player} as {color}: {games} games (won {wins}, drawn {draws}, lost {losses}), {}",
            percent(record)
        )?;
        if self.other_starts > 0 {
            writeln!(f, "{} more do not begin from the usual position.", self.other_starts)?;
        }
        if let Some(root) = self.positions.first().filter(|root| !root.moves.is_empty()) {
            writeln!(
                f,
                "\n{:MOVE_WIDTH$} Games  Score  Engine  Opening",
                format!("Moves of {} or more games", self.min_games)
            )?;
            let mut unwritten =
                self.positions[1..].iter().map(|fork| (fork.game.position().key(), fork)).collect();
            write_fork(f, root, 0, &mut unwritten)?;
        }
        if !self.costliest.is_empty() {
            writeln!(f, "\nThe costliest lines, in points below this player's average as {color}")?;
        }
        for costly in &self.costliest {
            let (lost, games) = (costly.points_lost, costly.record.games);
            writeln!(
                f,
                "{lost:6.1} in {games:4} games, {:>4}  {}",
                percent(&costly.record),
                named(&costly.line)
            )?;
        }
        self.repertoire.iter().try_for_each(|adherence| adherence.fmt(f))
    }
}

/// A position is written out under the first move that leads to it.
fn write_fork(
    f: &mut Formatter<'_>,
    fork: &Fork,
    depth: usize,
    unwritten: &mut HashMap<Key, &Fork>,
) -> fmt::Result {
    for branch in &fork.moves {
        write_branch(f, fork, branch, depth)?;
        let key = fork.game.position().after(branch.mv).key();
        if let Some(next) = unwritten.remove(&key) {
            write_fork(f, next, depth + 1, unwritten)?;
        }
    }
    Ok(())
}

fn write_branch(f: &mut Formatter<'_>, fork: &Fork, branch: &Branch, depth: usize) -> fmt::Result {
    let verdict = branch.verdict.as_ref();
    let mark = verdict.and_then(|verdict| verdict.mark).unwrap_or("");
    let played = format!(
        "{}{}{mark}",
        "  ".repeat(depth),
        numbered_line(fork.game.position(), &[branch.mv])
    );
    let numbers: Vec<String> =
        branch.numbers.iter().take(MAX_GAMES_LISTED + 1).map(usize::to_string).collect();
    let remarks = [
        branch.opening.clone().filter(|_| branch.opening != fork.line.opening),
        verdict.and_then(|verdict| Some(format!("(better: {})", verdict.better.as_ref()?))),
        (numbers.len() <= MAX_GAMES_LISTED).then(|| format!("[game {}]", numbers.join(", "))),
    ];
    let row = format!(
        "{played:MOVE_WIDTH$} {:5}  {:>5}  {:>6}  {}",
        branch.record.games,
        percent(&branch.record),
        verdict.map_or("", |verdict| &verdict.score.text),
        remarks.into_iter().flatten().collect::<Vec<_>>().join(" ")
    );
    writeln!(f, "{}", row.trim_end())
}

impl Display for Adherence<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [player, opponent, nobody] =
            [Leaver::Player, Leaver::Opponent, Leaver::Nobody].map(|leaver| {
                self.games.iter().filter(|game| game.departure.left_by == leaver).count()
            });
        writeln!(
            f,
            "\nThe repertoire was left first by the player in {player} games, by the opponent in {opponent}, and by neither in {nobody}"
        )?;
        self.games.iter().try_for_each(|game| writeln!(f, "{game}"))?;
        if !self.unanswered.is_empty() {
            writeln!(f, "\nThe opponents' most frequent moves that have no answer yet")?;
        }
        self.unanswered.iter().try_for_each(|gap| {
            writeln!(
                f,
                "{:6} games, {:>4}  {}",
                gap.record.games,
                percent(&gap.record),
                named(&gap.line)
            )
        })
    }
}

impl Display for GameDeparture<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (departure, expected) = (&self.departure, self.departure.expected.join(" or "));
        write!(f, "  Game {}, against {}: ", self.game.number, self.game.opponent)?;
        match (departure.left_by, &departure.played) {
            (_, None) => write!(f, "it ended within the repertoire"),
            (Leaver::Nobody, Some(played)) => write!(f, "the line ends before {played}"),
            (Leaver::Player, Some(played)) => {
                write!(f, "the player left it with {played}; it has {expected}")
            }
            (Leaver::Opponent, Some(played)) => {
                write!(f, "the opponent left it with {played}; it has {expected}")
            }
        }?;
        f.write_str(if departure.transposes_back { ", and the game came back to it" } else { "" })
    }
}
