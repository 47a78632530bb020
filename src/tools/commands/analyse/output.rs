//! An analysis as text and as JSON.

use serde_json::json;

use crate::book::OpeningName;
use crate::chess::{Game, GameResult, Position};
use crate::endgame::Verdict;
use crate::engine::{Line, Report};
use crate::notation::numbered_line;
use crate::tools::analysis::Standing;
use crate::tools::analysis::json::LineJson;

/// Where in the input a position stood.
#[derive(Default)]
pub struct Source {
    pub line: Option<usize>,
    pub id: Option<String>,
}

pub struct Analysis {
    pub report: Report,
    /// The position after a pass, and the best line in it.
    pub threat: Option<(Position, Line)>,
    pub explanation: Option<String>,
}

pub fn heading(game: &Game) -> String {
    let position = game.position();
    let state = game.outcome().map_or_else(
        || format!("{} to move", position.side_to_move()),
        |outcome| outcome.to_string(),
    );
    let opening = OpeningName::of(game).map_or(String::new(), |name| format!(". {name}"));
    format!("{position}\n\n{}\n{state}{opening}\n", position.fen())
}

fn line_row(start: &Position, line: &Line) -> String {
    let Standing { evaluation, chances, .. } = Standing::of(line, start.side_to_move());
    let percentages = [chances.win, chances.draw, chances.loss]
        .map(|chance| format!("{:>5.0}%", f64::from(chance) / 10.0));
    let score = match line.verdict {
        Some(Verdict::TablebaseWin { winner, .. }) => GameResult::Win(winner).to_string(),
        _ => evaluation.to_string(),
    };
    let verdict = line.verdict.map_or(String::new(), |verdict| format!(" ({verdict})"));
    format!("{score:>7}{}  {}{verdict}\n", percentages.concat(), numbered_line(start, &line.moves))
}

/// A search that is still running.
pub fn progress(position: &Position, report: &Report) -> String {
    let (depth, seconds) = (report.depth, report.time.as_secs_f64());
    let [nodes, speed] = [report.nodes, report.nodes_per_second()].map(indicatif::HumanCount);
    let rows: String = report.lines.iter().map(|line| line_row(position, line)).collect();
    format!(
        "Depth {depth} after {seconds:.1} s, {nodes} nodes, {speed} a second\n{}",
        rows.trim_end()
    )
}

impl Analysis {
    pub fn text(&self, game: &Game, wants_threat: bool) -> String {
        let (position, Report { depth, nodes, time, lines, .. }) = (game.position(), &self.report);
        let mut text = String::new();
        if position.has_legal_move() {
            text += &format!(
                "Depth {depth}, {nodes} nodes, {:.2} s\n\n  Score White  Draw Black  Line\n",
                time.as_secs_f64()
            );
            text.extend(lines.iter().map(|line| line_row(position, line)));
        }
        match &self.threat {
            Some((passed, line)) => {
                text += &format!(
                    "\nWith a free move, {} would play\n{}",
                    passed.side_to_move(),
                    line_row(passed, line)
                )
            }
            None if wants_threat && position.has_legal_move() => {
                text += "\nThere is no free move to give in check.\n"
            }
            None => {}
        }
        text + &self
            .explanation
            .as_ref()
            .map_or(String::new(), |explanation| format!("\n{explanation}\n"))
    }

    pub fn json(&self, game: &Game, source: &Source) -> serde_json::Value {
        let position = game.position();
        json!({
            "line": source.line,
            "id": source.id,
            "fen": position.fen(),
            "opening": OpeningName::of(game).map(|name| name.to_string()),
            "outcome": game.outcome().map(|outcome| outcome.to_string()),
            "depth": self.report.depth,
            "nodes": self.report.nodes,
            "seconds": self.report.time.as_secs_f64(),
            "lines": self.report.lines.iter().map(|line| LineJson::new(position, line)).collect::<Vec<_>>(),
            "threat": self.threat.as_ref().map(|(passed, line)| LineJson::new(passed, line)),
            "explanation": self.explanation,
        })
    }
}
