//! Self-play games from PGN whose comments hold each move's score, as `caponier match`, Cute Chess,
//! fastchess and OpenBench write it.

use super::record::GameRecord;
use crate::chess::GameResult;
use crate::eval::nnue::Fingerprint;
use crate::notation::pgn::PgnGame;
use crate::score::{Evaluation, WinModel};

/// Well within what one stored game can hold.
const LONGEST_RECORD: usize = 4096;
/// No match runner calls a game won with a smaller lead, or drawn with a larger one.
const CLEAR_LEAD: i32 = 100;
/// `Termination` tags of games whose result says nothing about their positions.
const FORFEITS: [&str; 5] =
    ["time forfeit", "illegal move", "rules infraction", "abandoned", "stalled connection"];

/// One record for each unbroken run of scored moves, so book moves drop out. An unfinished or
/// forfeited game gives none. `model` must be the one that the scores were printed with.
pub fn records_of(game: &PgnGame, teacher: Fingerprint, model: &WinModel) -> Vec<GameRecord> {
    let Some(result) = game.result.filter(|&result| !is_forfeit(game, result)) else {
        return Vec::new();
    };
    let (mut records, mut position) = (Vec::new(), game.start.clone());
    let mut run: Option<GameRecord> = None;
    for (mv, evaluation) in game.moves().zip(evaluations(game)) {
        records
            .extend(run.take_if(|run| evaluation.is_none() || run.plies.len() == LONGEST_RECORD));
        if let Some(evaluation) = evaluation {
            let fresh = || GameRecord {
                start: position.clone(),
                plies: Vec::new(),
                result,
                teacher: Some(teacher),
            };
            run.get_or_insert_with(fresh).plies.push((mv, model.score(evaluation, &position)));
        }
        position = position.after(mv);
    }
    records.extend(run);
    records
}

fn evaluations(game: &PgnGame) -> impl Iterator<Item = Option<Evaluation>> {
    game.tree
        .main_line()
        .map(|id| game.tree[id].comments.iter().find_map(|comment| evaluation_in(comment)))
}

/// OpenBench strips the tag that would say so. Then a forfeit shows only as a result that neither
/// the rules nor the last score bear out.
fn is_forfeit(game: &PgnGame, result: GameResult) -> bool {
    if let Some(ending) = game.tags.known("Termination") {
        return FORFEITS.iter().any(|name| name.eq_ignore_ascii_case(ending));
    }
    let played = game.to_game();
    if let Some(outcome) = played.outcome() {
        return GameResult::of(outcome.winner()) != result;
    }
    let scored = played
        .positions()
        .zip(evaluations(game))
        .filter_map(|(position, score)| Some((position.side_to_move(), score?)));
    scored.last().is_some_and(|(mover, evaluation)| {
        let foretold = match evaluation {
            Evaluation::Centipawns(lead) if lead.abs() < CLEAR_LEAD => GameResult::Draw,
            Evaluation::Centipawns(1..) | Evaluation::Mate(1..) => GameResult::Win(mover),
            Evaluation::Centipawns(_) | Evaluation::Mate(_) => GameResult::Win(!mover),
        };
        foretold != result
    })
}

/// The mover's score at the start of a comment: pawns as in `+0.25/12 0.1s`, or plies to mate as in
/// `-M4`.
fn evaluation_in(comment: &str) -> Option<Evaluation> {
    let word = comment.split_whitespace().next()?.split(['/', ',']).next()?;
    let sign = if word.starts_with('-') { -1 } else { 1 };
    let size = word.strip_prefix(['+', '-']).unwrap_or(word);
    if let Some(plies) = size.strip_prefix('M') {
        return Some(Evaluation::Mate(sign * i32::from(plies.parse::<u16>().ok()?.div_ceil(2))));
    }
    let is_decimal =
        size.contains('.') && size.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    let pawns: f64 = size.parse().ok().filter(|_| is_decimal)?;
    Some(Evaluation::Centipawns(sign * (100.0 * pawns).round() as i32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::pgn::PgnReader;

    /// The start's move number and the scores of each record.
    fn imported(pgn: &str) -> Vec<(u16, Vec<i32>)> {
        let game = PgnReader::new(pgn.as_bytes(), "test").next().unwrap().unwrap();
        let model = WinModel { midpoints: [200.0; 3], spreads: [50.0; 3] };
        let outline = |record: &GameRecord| {
            (
                record.start.fullmove_number(),
                record.plies.iter().map(|(_, score)| score.0).collect(),
            )
        };
        records_of(&game, Fingerprint::CLASSICAL, &model).iter().map(outline).collect()
    }

    #[test]
    fn every_runner_s_comments_give_the_engine_s_own_scores() {
        let pgn = "1. e4 {book} e5 {book} 2. Nf3 {+0.25/12 0.123s} Nc6 {-0.30} 3. Bb5 {0.002s} \
            a6 {0.00 9/14 35 8021} 4. Ba4 {+M5/20 0.1s, n=9} b5 {-M4, White wins} 1-0";
        assert_eq!(imported(pgn), [(2, vec![50, -60]), (3, vec![0, 31_995, -31_996])]);
    }

    #[test]
    fn words_and_clocks_are_no_scores() {
        for comment in ["", "unknown", "12", "0.5s", "Mate", "1/2-1/2", "nan", "1.e4", "--1.0", "."]
        {
            assert_eq!(evaluation_in(comment), None, "{comment}");
        }
    }

    #[test]
    fn a_game_without_a_true_result_gives_nothing() {
        assert_eq!(imported("1. e4 {+0.25} *"), []);
        assert_eq!(imported("[Termination \"Time forfeit\"]\n\n1. e4 {+0.25} 1-0"), []);
        for (ending, is_kept) in [
            ("{-6.00} 1-0", true),
            ("{-6.00} 0-1", false),
            ("{-0.20} 1-0", false),
            ("{-0.02} 1/2-1/2", true),
            ("{-6.00} 1/2-1/2", false),
        ] {
            assert_eq!(
                !imported(&format!("1. e4 {{+0.25}} e5 {ending}")).is_empty(),
                is_kept,
                "{ending}"
            );
        }
    }
}
