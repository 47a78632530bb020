//! Ending a game early once both players agree on its result.

use crate::chess::Color;
use crate::chess::GameResult;

#[derive(Clone, Copy)]
pub struct Adjudication {
    /// A game is won once every score for `win_plies` in a row is this far in one side's favour.
    pub win_score: i32,
    pub win_plies: usize,
    /// It is drawn, after `draw_start` plies, once `draw_plies` scores in a row are this small.
    pub draw_score: i32,
    pub draw_plies: usize,
    pub draw_start: usize,
}

impl Adjudication {
    /// `scores` has one entry for each move so far, from White's side, where the player gave one.
    pub fn judge(&self, scores: &[Option<i32>]) -> Option<GameResult> {
        let lately = |plies: usize, holds: &dyn Fn(i32) -> bool| {
            scores.len() >= plies
                && scores[scores.len() - plies..].iter().all(|score| score.is_some_and(holds))
        };
        let is_winning =
            |color: &Color| lately(self.win_plies, &|score| score * color.sign() >= self.win_score);
        let is_drawn = scores.len() >= self.draw_start
            && lately(self.draw_plies, &|score| score.abs() <= self.draw_score);
        Color::ALL
            .into_iter()
            .find(is_winning)
            .map(GameResult::Win)
            .or(is_drawn.then_some(GameResult::Draw))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_players_must_agree_for_long_enough() {
        let rules = Adjudication {
            win_score: 500,
            win_plies: 2,
            draw_score: 5,
            draw_plies: 2,
            draw_start: 3,
        };
        assert_eq!(
            rules.judge(&[Some(0), Some(-600), Some(-700)]),
            Some(GameResult::Win(Color::Black))
        );
        assert_eq!(rules.judge(&[Some(600), Some(-600)]), None);
        assert_eq!(rules.judge(&[Some(600), None]), None);
        assert_eq!(rules.judge(&[Some(0), Some(0)]), None);
        assert_eq!(rules.judge(&[Some(90), Some(3), Some(-5)]), Some(GameResult::Draw));
    }
}
