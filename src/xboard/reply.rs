//! The text of what the engine says in the XBoard protocol.

use crate::book::OpeningName;
use crate::chess::GameResult;
use crate::chess::{Game, Move, Outcome, Position, Variant};
use crate::engine::{Bound, EngineOption, Evaluation, Kind, Line, NAME, Report};
use crate::notation::{lan, san};

/// Options that the protocol has commands of its own for, or no use for.
const HIDDEN_OPTIONS: [&str; 7] =
    ["Hash", "Threads", "Ponder", "SyzygyPath", "UCI_Chess960", "UCI_AnalyseMode", "UCI_ShowWDL"];
const MATE_SCORE: i32 = 100_000;

pub fn features() -> String {
    let options =
        EngineOption::all().into_iter().filter(|option| !HIDDEN_OPTIONS.contains(&option.name));
    let options: String =
        options.map(|option| format!("feature option=\"{}\"\n", advertisement(&option))).collect();
    format!(
        "feature myname=\"{NAME}\" variants=\"normal,fischerandom\" egt=\"syzygy\"\n\
         feature ping=1 setboard=1 usermove=1 playother=1 analyze=1 exclude=1 memory=1 smp=1 nps=1\n\
         feature debug=1 sigint=0 colors=0\n{options}feature done=1"
    )
}

fn advertisement(option: &EngineOption) -> String {
    let details = match &option.kind {
        Kind::Check { default, .. } => {
            format!("-check {}", u8::from(*default || option.name == "OwnBook"))
        }
        Kind::Notation => "-check 0".to_owned(),
        Kind::Spin { default, range, .. } => {
            format!("-spin {default} {} {}", range.start(), range.end())
        }
        Kind::Path { .. } => "-file ".to_owned(),
        Kind::Button { .. } => "-button".to_owned(),
    };
    // Some clients misread a name with spaces, and the engine finds an option without them too.
    format!("{} {details}", option.name.replace(' ', ""))
}

pub fn move_text(position: &Position, mv: Move, variant: Variant) -> String {
    let is_chess960_castling =
        mv.is_castling() && (variant == Variant::Chess960 || position.needs_chess960());
    match san(position, mv).filter(|_| is_chess960_castling) {
        Some(castling) => castling.trim_end_matches(['+', '#']).to_owned(),
        None => lan(mv, Variant::Standard),
    }
}

pub fn result(outcome: Outcome) -> String {
    format!("{} {{{outcome}}}", GameResult::of(outcome.winner()))
}

/// `depth score centiseconds nodes pv` for each line, the best one last.
pub fn thinking(report: &Report, game: &Game, node_rate: Option<u64>) -> String {
    let centiseconds = node_rate.map_or(report.time.as_millis() as u64 / 10, |rate| {
        report.nodes.saturating_mul(100) / rate
    });
    let describe = |line: &Line| {
        let score = match line.evaluation {
            Evaluation::Centipawns(centipawns) => centipawns,
            Evaluation::Mate(moves @ 1..) => MATE_SCORE + moves,
            Evaluation::Mate(moves) => -MATE_SCORE + moves,
        };
        let mut text = format!("{} {score} {centiseconds} {}", report.depth, report.nodes);
        for (position, &mv) in game.position().along(&line.moves).zip(&line.moves) {
            text += &format!(" {}", san(&position, mv).unwrap_or_default());
        }
        text + match line.bound {
            Bound::Upper => " ?",
            Bound::Lower => " !",
            Bound::Exact => "",
        }
    };
    let lines: Vec<String> = report.lines.iter().rev().map(describe).collect();
    lines.join("\n") + &book_note(report, game)
}

fn book_note(report: &Report, game: &Game) -> String {
    let Some(mv) = report.best_move().filter(|_| report.is_from_book) else { return String::new() };
    let name = OpeningName::of(&game.followed_by(mv));
    name.map_or_else(|| " {book}".to_owned(), |name| format!(" {{book: {name}}}"))
}

/// The answer to `bk`: indented lines, and then an empty one.
pub fn book_moves(position: &Position, moves: &[(Move, u16)]) -> String {
    let lines: String = moves
        .iter()
        .map(|&(mv, weight)| format!(" {} {weight}\n", san(position, mv).unwrap_or_default()))
        .collect();
    if lines.is_empty() { " No book moves\n".to_owned() } else { lines }
}
