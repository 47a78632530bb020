//! The results of a match or a tournament, for a person to read.

use std::fmt::{self, Write};

use super::referee::Fault;
use super::standings::{Games, Standings, pairs_of};
use super::statistics::Sprt;

pub struct Results<'a> {
    pub standings: &'a Standings,
    pub sprt: Option<Sprt>,
}

/// Losses, draws and wins.
fn counts(games: &Games) -> [usize; 3] {
    [0, 1, 2]
        .map(|half_points| games.values().filter(|game| game.half_points == half_points).count())
}

fn points(games: &Games) -> f64 {
    games
        .values()
        .map(|game| f64::from(game.half_points) / 2.0)
        .fold(0.0, |sum, points| sum + points)
}

fn faults(games: &Games, fault: Fault) -> usize {
    games.values().filter(|game| game.own_fault() == Some(fault)).count()
}

impl fmt::Display for Results<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.standings.plan.contestants.len() == 2 { self.duel(f) } else { self.tournament(f) }
    }
}

impl Results<'_> {
    fn name(&self, engine: usize) -> String {
        let program = || self.standings.plan.contestants[engine].program.display().to_string();
        self.standings.names.get(engine).cloned().unwrap_or_else(program)
    }

    fn duel(&self, out: &mut impl Write) -> fmt::Result {
        let (plan, sides) =
            (&self.standings.plan, [0, 1].map(|engine| self.standings.games_of(engine, None)));
        let ([lost, drawn, won], pairs) = (counts(&sides[0]), pairs_of(&sides[0]));
        let [first, second] = [0, 1].map(|engine| {
            let contestant = &plan.contestants[engine];
            contestant.name.clone().unwrap_or_else(|| contestant.program.display().to_string())
        });
        writeln!(out, "{first} against {second}, seed {}", plan.seed)?;
        writeln!(
            out,
            "Games: {} (won {won}, drawn {drawn}, lost {lost}); pairs {:?} that scored 0, ½, 1, 1½ and 2 \
             from one opening with both colours",
            sides[0].len(),
            pairs.0
        )?;
        if let Some(elo) = pairs.elo() {
            writeln!(out, "Elo: {elo}")?;
        }
        if let Some(sprt) = self.sprt {
            let (ratio, (fails, passes)) = (sprt.log_likelihood_ratio(&pairs), sprt.bounds());
            let verdict = sprt
                .verdict(&pairs)
                .map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            writeln!(
                out,
                "SPRT [{}, {}]: {verdict}, LLR {ratio:.2} in ({fails:.2}, {passes:.2})",
                sprt.elo0, sprt.elo1
            )?;
        }
        let count = |fault: Fault| {
            format!("{} {}/{}", fault.plural(), faults(&sides[0], fault), faults(&sides[1], fault))
        };
        writeln!(out, "Faults (first/second): {}", Fault::ALL.map(count).join(", "))
    }

    fn tournament(&self, out: &mut impl Write) -> fmt::Result {
        let plan = &self.standings.plan;
        let mut rows: Vec<(usize, Games)> = (0..plan.contestants.len())
            .map(|engine| (engine, self.standings.games_of(engine, None)))
            .collect();
        let share = |games: &Games| points(games) / games.len().max(1) as f64;
        rows.sort_by(|(_, one), (_, other)| share(other).total_cmp(&share(one)));
        let width =
            rows.iter().map(|&(engine, _)| self.name(engine).chars().count()).fold(4, usize::max);
        let kind = if plan.is_gauntlet { "Gauntlet" } else { "Round robin" };
        writeln!(out, "{kind} of {} games, seed {}\n", self.standings.games.len(), plan.seed)?;
        writeln!(
            out,
            "Rank  {:width$}  Games   Won  Drawn  Lost  Points   Score  Faults  Elo against its opponents",
            "Name"
        )?;
        for (rank, (engine, games)) in (1..).zip(&rows) {
            let ([lost, drawn, won], elo) = (counts(games), pairs_of(games).elo());
            writeln!(
                out,
                "{rank:4}  {:width$}  {:5}  {won:4}  {drawn:5}  {lost:4}  {:6.1}  {:5.1}%  {:6}  {}",
                self.name(*engine),
                games.len(),
                points(games),
                100.0 * share(games),
                games.values().filter_map(|game| game.own_fault()).count(),
                elo.map_or(String::new(), |elo| elo.to_string())
            )?;
        }
        writeln!(out)?;
        plan.pairings().into_iter().try_for_each(|pairing| self.pairing(out, pairing))
    }

    fn pairing(&self, out: &mut impl Write, [first, second]: [usize; 2]) -> fmt::Result {
        let games = self.standings.games_of(first, Some(second));
        let ([lost, drawn, won], elo) = (counts(&games), pairs_of(&games).elo());
        writeln!(
            out,
            "{} against {}: won {won}, drawn {drawn}, lost {lost}{}",
            self.name(first),
            self.name(second),
            elo.map_or(String::new(), |elo| format!("; Elo {elo}"))
        )
    }
}
