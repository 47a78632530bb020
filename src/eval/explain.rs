//! The evaluation of one position, laid out for a person.

use super::Evaluator;
use super::classical::Trace;
use super::nnue::Network;
use crate::chess::{File, PieceKind, Position, Rank, Square};
use crate::score::{Ply, Score};

impl Evaluator {
    pub fn explain(&mut self, position: &Position) -> String {
        let for_white = |score: Score| Score(score.0 * position.side_to_move().sign());
        let mut text = format!("Classical terms, in pawns\n{}\n\n", Trace::of(position));
        if let Some(network) = self.network() {
            text += "What the network would lose or gain without each piece, for White\n";
            text += &piece_values(network, position);
        }
        let (score, model) = (for_white(self.evaluate_afresh(position)), self.win_model());
        let (evaluation, chances) =
            (model.evaluation(score, position), model.chances(score, position));
        let is_by_rule = for_white(self.estimate(position, Ply::ROOT)) != score;
        let source = match self.network() {
            _ if is_by_rule => "a rule for this ending",
            Some(_) => "network",
            None => "classical",
        };
        let [white, draw, black] =
            [chances.win, chances.draw, chances.loss].map(|chance| f64::from(chance) / 10.0);
        text + &format!(
            "Evaluation ({source}): {evaluation} for White. White wins {white:.0}%, draw {draw:.0}%, Black wins {black:.0}%"
        )
    }
}

/// A board that shows by how much the network's score changes when each piece is taken off.
fn piece_values(network: &Network, position: &Position) -> String {
    let whole = network.evaluate_without(position, None);
    let cell = |square| match position.piece_at(square) {
        None => format!("{:^8}", '.'),
        Some(piece) if piece.kind == PieceKind::King => format!("{:^8}", piece.letter()),
        Some(piece) => {
            let worth = (whole - network.evaluate_without(position, Some(square)))
                * position.side_to_move().sign();
            format!(
                "{:^8}",
                format!(
                    "{}{}",
                    piece.letter(),
                    network.win_model.evaluation(Score::estimate(worth), position)
                )
            )
        }
    };
    let row = |rank: Rank| {
        let cells: String = File::all().map(|file| cell(Square::new(file, rank))).collect();
        format!("{} {}\n", rank.digit(), cells.trim_end())
    };
    let files: String = File::all().map(|file| format!("{:^8}", file.letter())).collect();
    Rank::all().rev().map(row).collect::<String>() + "  " + files.trim_end() + "\n\n"
}
