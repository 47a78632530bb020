//! `caponier openings`

mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde::Serialize;

use super::encoding::EncodingFlag;
use super::players::Players;
use super::progress::Progress;
use super::search_flags::SearchFlags;
use super::{arguments, note};
use crate::chess::{Color, GameResult};
use crate::engine::{Limits, Signals};
use crate::notation::pgn::{PgnGame, PgnReader};
use crate::tools::analysis::parallel::map_in_order;
use crate::tools::analysis::reviewer::{REVIEW_NODES, Reviewer};
use crate::tools::files;
use crate::tools::openings::costs::{CostlyLine, costliest_lines};
use crate::tools::openings::repertoire::{Departure, Gap, Repertoire, colors_of};
use crate::tools::openings::tree::{Fork, MoveVerdict};
use crate::tools::openings::{Course, PlayedGame, Record};

/// Unless the user chooses, a move is shown if it has one in so many of the games.
const RAREST_SHOWN: u32 = 100;

/// Show the tree of a player's openings, and where their games left a repertoire
///
/// Games are numbered as they stand in the file. Verdicts are from White's side, and scores from the player's.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier openings games.pgn --player Ann
  caponier openings games.pgn --player Ann --color black --moves e4 c5 --min-games 2
  caponier openings games.pgn.zst --player Ann --repertoire study.pgn --json")]
pub struct Arguments {
    /// A PGN file, or - for standard input
    games: PathBuf,
    /// Whose games to take
    #[arg(long, value_name = "NAME")]
    player: String,
    /// A PGN file with variations, such as the export of a study
    #[arg(long, value_name = "FILE")]
    repertoire: Option<PathBuf>,
    /// Only the games with this colour, which all of the repertoire is then taken to be for
    #[arg(long, visible_alias = "colour", value_name = "white|black", value_parser = color)]
    color: Option<Color>,
    /// Begin the tree after these moves
    #[arg(long, num_args = 0..)]
    moves: Vec<String>,
    /// How deep the tree goes
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u8).range(1..=60))]
    plies: u8,
    /// Leave out moves with fewer games [default: a hundredth of those at the tree's root]
    #[arg(long, value_name = "N")]
    min_games: Option<u32>,
    /// Do not ask the engine
    #[arg(long)]
    no_verdicts: bool,
    #[command(flatten)]
    flags: SearchFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
}

fn color(text: &str) -> Result<Color, &'static str> {
    Color::ALL
        .into_iter()
        .find(|color| text.eq_ignore_ascii_case(&color.to_string()))
        .ok_or("it must be white or black")
}

/// One of the player's games.
#[derive(Serialize)]
struct OwnGame {
    #[serde(rename = "game")]
    number: usize,
    opponent: String,
    date: Option<String>,
    #[serde(skip)]
    color: Color,
    #[serde(skip)]
    result: Option<GameResult>,
    #[serde(skip)]
    course: Course,
}

/// All that there is to say about one colour.
#[derive(Serialize)]
struct Survey<'a> {
    player: &'a str,
    color: String,
    #[serde(flatten)]
    record: Record,
    /// Games from another position than the usual start, which are left out.
    other_starts: usize,
    min_games: u32,
    positions: Vec<Fork>,
    costliest: Vec<CostlyLine>,
    repertoire: Option<Adherence<'a>>,
}

#[derive(Serialize)]
struct Adherence<'a> {
    games: Vec<GameDeparture<'a>>,
    unanswered: Vec<Gap>,
}

#[derive(Serialize)]
struct GameDeparture<'a> {
    #[serde(flatten)]
    game: &'a OwnGame,
    #[serde(flatten)]
    departure: Departure,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs([], [&self.games].into_iter().chain(&self.repertoire))?;
        arguments::game_from(None, &self.moves)?;
        let (mut chapters, mut skipped) = (Vec::new(), 0);
        if let Some(path) = &self.repertoire {
            skipped += self.read(path, |_, chapter| chapters.push(chapter))?;
            let has_moves = chapters.iter().any(|chapter| chapter.moves().next().is_some());
            ensure!(has_moves, "{} holds no moves", path.display());
        }
        let (mut games, mut players) = (Vec::new(), Players::default());
        skipped += self.read(&self.games, |number, game| {
            players.count(&game);
            games.extend(
                game.color_of(&self.player).map(|color| OwnGame::new(number, &game, color)),
            );
        })?;
        ensure!(!games.is_empty(), players.lack(&self.player, &self.games));
        for color in
            Color::ALL.into_iter().filter(|&color| self.color.is_none_or(|only| only == color))
        {
            let survey = self.survey(color, &games, &self.repertoire_for(color, &chapters))?;
            let text =
                if self.flags.json { serde_json::to_string(&survey)? } else { survey.to_string() };
            writeln!(io::stdout(), "{text}")?;
        }
        ensure!(skipped == 0, "{skipped} of the games could not be read");
        Ok(())
    }

    /// Hands each game to `visit` with its number, and returns how many could not be read.
    fn read(&self, path: &Path, mut visit: impl FnMut(usize, PgnGame)) -> io::Result<usize> {
        let warn = |fault| note(format_args!("warning: {fault}"));
        let mut skipped = 0;
        for (number, game) in
            (1..).zip(PgnReader::open_as(path, self.encoding.named)?.warning(warn))
        {
            skipped += usize::from(game.map(|game| visit(number, game)).map_err(warn).is_err());
        }
        Ok(skipped)
    }

    /// A chapter whose colour does not show serves both.
    fn repertoire_for(&self, color: Color, chapters: &[PgnGame]) -> Repertoire {
        let is_for =
            |own: Option<Color>| self.color.is_some() || own.is_none_or(|own| own == color);
        let fitting = chapters.iter().zip(colors_of(chapters)).filter(|&(_, own)| is_for(own));
        Repertoire::new(color, fitting.map(|(chapter, _)| chapter))
    }

    fn survey<'a>(
        &'a self,
        color: Color,
        all: &'a [OwnGame],
        repertoire: &Repertoire,
    ) -> anyhow::Result<Survey<'a>> {
        let with_color = || all.iter().filter(|game| game.color == color);
        let (own, games): (Vec<&OwnGame>, Vec<PlayedGame>) = with_color()
            .filter_map(|game| {
                Some((game, PlayedGame::new(game.number, &game.course, game.result, color)?))
            })
            .unzip();
        let root = arguments::game_from(None, &self.moves)?;
        let min_games = self
            .min_games
            .unwrap_or_else(|| Fork::at(root.clone(), &games).record.games.div_ceil(RAREST_SHOWN));
        let mut positions = Fork::all_from(root, &games, min_games, self.plies.into());
        if !self.no_verdicts {
            self.add_verdicts(&mut positions)?;
        }
        let departures = own.iter().zip(&games).filter_map(|(game, played)| {
            Some(GameDeparture { game, departure: repertoire.departure(played)? })
        });
        Ok(Survey {
            player: &self.player,
            color: color.to_string(),
            record: Record::of(&games),
            other_starts: with_color().count() - games.len(),
            min_games,
            positions,
            costliest: costliest_lines(&games),
            repertoire: (!repertoire.is_empty()).then(|| Adherence {
                games: departures.collect(),
                unanswered: repertoire.gaps(&games),
            }),
        })
    }

    fn add_verdicts(&self, forks: &mut [Fork]) -> anyhow::Result<()> {
        let threads = self.flags.threads.unwrap_or_else(arguments::all_cores);
        let engines = (0..threads).map(|_| self.flags.engine(1)).collect::<Result<_, _>>()?;
        let (limits, signals) =
            (&self.flags.limits(Limits::nodes(REVIEW_NODES)), &Signals::default());
        let progress =
            Progress::new(Some(forks.iter().map(|fork| fork.moves.len() as u64).sum()), "moves");
        let branches = forks.iter_mut().flat_map(|Fork { game, moves, .. }| {
            let game = &*game;
            moves.iter_mut().map(move |branch| (game, branch))
        });
        map_in_order(
            engines,
            branches,
            |engine, (game, branch)| {
                branch.verdict = Some(MoveVerdict::on(
                    branch.mv,
                    game,
                    &mut Reviewer { engine, limits, signals },
                ));
            },
            |()| {
                progress.advance(1, String::new());
                Ok(())
            },
        )
    }
}

impl OwnGame {
    fn new(number: usize, game: &PgnGame, color: Color) -> OwnGame {
        let (opponent, date) = (game.player(!color), game.tags.known("Date").map(str::to_owned));
        OwnGame { number, opponent, date, color, result: game.result, course: Course::of(game) }
    }
}
