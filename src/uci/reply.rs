//! The text of everything that the engine says in UCI.

use std::fmt::Display;

use crate::book::OpeningName;
use crate::chess::{Game, Move, Variant};
use crate::console::one_line;
use crate::engine::{Bound, Chances, EngineOption, Evaluation, Kind, Line, NAME, Report};
use crate::notation::{divided_counts, lan};

pub const HELP: &str = "\
position startpos [moves e4 e7e5 ...]   set the position; moves in either notation
position fen FEN [moves ...]
go [depth N] [nodes N] [movetime MS] [mate N] [infinite] [ponder] [searchmoves ...]
   [wtime MS] [btime MS] [winc MS] [binc MS] [movestogo N]
stop                                    end the search and give its move
ponderhit                               the expected move was played
d                                       draw the board
eval                                    explain the static evaluation
perft N                                 count the move sequences of N plies
uci                                     list the options
setoption name NAME value VALUE
ucinewgame                              forget what was learned
isready, debug on|off, quit
Run `caponier --help` for the tools of the command line.";

pub fn identity() -> String {
    let options: String =
        EngineOption::all().iter().map(|option| advertisement(option) + "\n").collect();
    format!("id name {NAME}\nid author the Caponier project\n{options}uciok")
}

fn advertisement(option: &EngineOption) -> String {
    let details = match &option.kind {
        Kind::Check { default, .. } => format!("check default {default}"),
        Kind::Notation => "check default false".to_owned(),
        Kind::Spin { default, range, .. } => {
            format!("spin default {default} min {} max {}", range.start(), range.end())
        }
        Kind::Path { .. } => "string default <empty>".to_owned(),
        Kind::Button { .. } => "button".to_owned(),
    };
    format!("option name {} type {details}", option.name)
}

pub fn error(cause: impl Display) -> String {
    format!("info string ERROR {}", one_line(cause))
}

/// One `info` line for each of the report's lines.
pub fn info(report: &Report, variant: Variant, shows_chances: bool) -> String {
    let describe = |(line, number): (&Line, usize)| {
        let Report { depth, selective_depth, nodes, hash_full, table_hits, .. } = report;
        let (speed, time) = (report.nodes_per_second(), report.time.as_millis());
        let moves: String = line.moves.iter().map(|&mv| format!(" {}", lan(mv, variant))).collect();
        format!(
            "info depth {depth} seldepth {selective_depth} multipv {number} score {} nodes {nodes} nps {speed} \
             hashfull {hash_full} tbhits {table_hits} time {time}{}{moves}",
            score(line, shows_chances),
            if moves.is_empty() { "" } else { " pv" }
        )
    };
    report.lines.iter().zip(1..).map(describe).collect::<Vec<_>>().join("\n")
}

fn score(line: &Line, shows_chances: bool) -> String {
    let bound = match line.bound {
        Bound::Upper => " upperbound",
        Bound::Lower => " lowerbound",
        Bound::Exact => "",
    };
    let Chances { win, draw, loss } = line.chances;
    let chances = if shows_chances { format!(" wdl {win} {draw} {loss}") } else { String::new() };
    match line.evaluation {
        Evaluation::Centipawns(centipawns) => format!("cp {centipawns}{bound}{chances}"),
        Evaluation::Mate(moves) => format!("mate {moves}{bound}{chances}"),
    }
}

pub fn current_move(depth: u32, mv: Move, number: usize, variant: Variant) -> String {
    format!("info depth {depth} currmove {} currmovenumber {number}", lan(mv, variant))
}

pub fn best_move(report: Option<&Report>, variant: Variant) -> String {
    match report.map_or(&[][..], |report| &report.best().moves) {
        [] => "bestmove 0000".to_owned(),
        &[best] => format!("bestmove {}", lan(best, variant)),
        &[best, expected, ..] => {
            format!("bestmove {} ponder {}", lan(best, variant), lan(expected, variant))
        }
    }
}

pub fn perft(counts: &[(Move, u64)], depth: u8, variant: Variant) -> String {
    let total: u64 = if depth == 0 { 1 } else { counts.iter().map(|(_, count)| count).sum() };
    format!("{}Nodes searched: {total}", divided_counts(counts, variant))
}

pub fn diagram(game: &Game) -> String {
    let position = game.position();
    let opening = OpeningName::of(game).map_or(String::new(), |name| format!("\nOpening: {name}"));
    format!("{position}\n\nFen: {}\nKey: {:016X}{opening}", position.fen(), position.key().0)
}
