//! Plays one game between two players: keeps the clocks, checks the moves and calls the result.

use std::fmt::Write;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::adjudication::Adjudication;
use super::player::{Answer, Player, Silence};
use super::time_control::TimeControl;
use crate::chess::{Color, Game, GameResult, Position, Variant};
use crate::engine::Evaluation;
use crate::notation::pgn::{NodeId, PgnGame};
use crate::notation::{lan, parse_lan};

/// An engine that is this far past its time has hung, and is not merely late.
const HANG_AFTER: Duration = Duration::from_secs(3);
/// A search by nodes is thought to have hung if it is slower than this many a second.
const SLOWEST_SEARCH: u64 = 1000;
/// A depth says nothing of the time that it takes, so one move may have this long.
const PATIENCE_FOR_A_DEPTH: Duration = Duration::from_secs(3600);
const ADJUDICATION: Adjudication =
    Adjudication { win_score: 400, win_plies: 6, draw_score: 10, draw_plies: 12, draw_start: 64 };

/// A way to lose that is not chess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Crash,
    Hang,
    IllegalMove,
    Time,
}

impl Fault {
    pub const ALL: [Fault; 4] = [Fault::Crash, Fault::Hang, Fault::IllegalMove, Fault::Time];

    pub fn plural(self) -> &'static str {
        ["crashes", "hangs", "illegal moves", "losses on time"][self as usize]
    }
}

pub struct GameEnd {
    pub result: GameResult,
    pub fault: Option<(Color, Fault)>,
    /// The value of the PGN tag.
    termination: &'static str,
    pub reason: String,
}

impl GameEnd {
    /// As under the Laws of Chess, nobody wins by the other's fault who could not have mated.
    fn forfeit(offender: Color, fault: Fault, detail: &str, position: &Position) -> GameEnd {
        let (termination, what) = match fault {
            Fault::Crash => ("abandoned", "crashes"),
            Fault::Hang => ("abandoned", "hangs"),
            Fault::IllegalMove => ("rules infraction", "makes an illegal move: "),
            Fault::Time => ("time forfeit", "runs out of time"),
        };
        let (mut result, mut reason) =
            (GameResult::Win(!offender), format!("{offender} {what}{detail}"));
        if position.cannot_mate(!offender) {
            (result, reason) =
                (GameResult::Draw, format!("{reason}, but {} cannot mate", !offender));
        }
        GameEnd { result, fault: Some((offender, fault)), termination, reason }
    }

    /// There is no ending if the silence was the match's own doing.
    fn by_silence(offender: Color, silence: Silence, position: &Position) -> Option<GameEnd> {
        let fault = match silence {
            Silence::Crashed => Fault::Crash,
            Silence::Hung => Fault::Hang,
            Silence::Interrupted => return None,
        };
        Some(GameEnd::forfeit(offender, fault, "", position))
    }

    pub fn record_in(&self, pgn: &mut PgnGame) {
        pgn.set_result(Some(self.result));
        pgn.tags.set("Termination", self.termination);
        let end = pgn.tree.end();
        pgn.tree[end].comments.push(self.reason.clone());
    }
}

pub struct Referee {
    /// White's, then Black's.
    time_controls: [TimeControl; 2],
    clocks: [Duration; 2],
    variant: Variant,
    adjudicates: bool,
    game: Game,
    /// The `position` command for the game so far.
    position_command: String,
    white_scores: Vec<Option<i32>>,
    pub pgn: PgnGame,
    last_move: NodeId,
}

impl Referee {
    pub fn new(
        start: Position,
        time_controls: [TimeControl; 2],
        variant: Variant,
        adjudicates: bool,
    ) -> Referee {
        let base = |time_control| {
            if let TimeControl::Clock { base, .. } = time_control { base } else { Duration::ZERO }
        };
        let mut pgn = PgnGame::new(start.clone());
        pgn.tags.set("Event", &format!("{} v {}", time_controls[0], time_controls[1]));
        pgn.tags.set("Date", &chrono::Local::now().format("%Y.%m.%d").to_string());
        if variant == Variant::Chess960 {
            // Cute Chess knows it by no other name.
            pgn.tags.set("Variant", "fischerandom");
        }
        Referee {
            time_controls,
            clocks: time_controls.map(base),
            variant,
            adjudicates,
            position_command: format!("position fen {}", start.fen()),
            white_scores: Vec::new(),
            pgn,
            last_move: NodeId::ROOT,
            game: Game::new(start),
        }
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// Plays the game to its end, unless the match is interrupted.
    pub fn play(&mut self, mut players: [&mut Player; 2]) -> Option<GameEnd> {
        for color in Color::ALL {
            if let Err(silence) = players[color].new_game() {
                return GameEnd::by_silence(color, silence, self.position());
            }
        }
        loop {
            let mover = self.game.position().side_to_move();
            if let Some(ending) = self.natural_ending() {
                return Some(ending);
            }
            let (go, patience) = self.go_command(mover);
            match players[mover].think(&format!("{}\n{go}", self.position_command), patience) {
                Err(silence) => return GameEnd::by_silence(mover, silence, self.position()),
                Ok(answer) => {
                    if let Err(ending) =
                        self.charge(mover, answer.time).and_then(|()| self.accept(mover, &answer))
                    {
                        return Some(ending);
                    }
                }
            }
        }
    }

    fn natural_ending(&self) -> Option<GameEnd> {
        if let Some(outcome) = self.game.outcome() {
            let result = GameResult::of(outcome.winner());
            return Some(GameEnd {
                result,
                fault: None,
                termination: "normal",
                reason: outcome.to_string(),
            });
        }
        let result = ADJUDICATION.judge(&self.white_scores).filter(|_| self.adjudicates)?;
        Some(GameEnd {
            result,
            fault: None,
            termination: "adjudication",
            reason: "Both engines agree".to_owned(),
        })
    }

    /// The command, and how long to wait for its answer.
    fn go_command(&self, mover: Color) -> (String, Duration) {
        match self.time_controls[mover] {
            TimeControl::Nodes(nodes) => (
                format!("go nodes {nodes}"),
                Duration::from_secs(nodes / SLOWEST_SEARCH) + HANG_AFTER,
            ),
            TimeControl::Depth(plies) => (format!("go depth {plies}"), PATIENCE_FOR_A_DEPTH),
            TimeControl::MoveTime(time) => {
                (format!("go movetime {}", time.as_millis().max(1)), time + HANG_AFTER)
            }
            TimeControl::Clock { .. } => {
                let mut go = "go".to_owned();
                for (color, letter) in [(Color::White, 'w'), (Color::Black, 'b')] {
                    if let TimeControl::Clock { increment, .. } = self.time_controls[color] {
                        let (time, increment) =
                            (self.clocks[color].as_millis().max(1), increment.as_millis());
                        let _ = write!(go, " {letter}time {time} {letter}inc {increment}");
                    }
                }
                go.extend(self.moves_to_go(mover).map(|moves| format!(" movestogo {moves}")));
                (go, self.clocks[mover] + HANG_AFTER)
            }
        }
    }

    fn charge(&mut self, mover: Color, time: Duration) -> Result<(), GameEnd> {
        if let TimeControl::Clock { base, increment, .. } = self.time_controls[mover] {
            let left = self.clocks[mover]
                .checked_sub(time)
                .ok_or_else(|| GameEnd::forfeit(mover, Fault::Time, "", self.position()))?;
            let next_period =
                if self.moves_to_go(mover) == Some(1) { base } else { Duration::ZERO };
            self.clocks[mover] = left + increment + next_period;
        }
        Ok(())
    }

    /// Of the side to move, this move included, if its clock has periods.
    fn moves_to_go(&self, mover: Color) -> Option<u32> {
        let TimeControl::Clock { moves: Some(period), .. } = self.time_controls[mover] else {
            return None;
        };
        Some(period.get() - self.game.moves().len() as u32 / 2 % period)
    }

    fn accept(&mut self, mover: Color, answer: &Answer) -> Result<(), GameEnd> {
        let mv = parse_lan(self.position(), &answer.best_move)
            .filter(|&mv| self.game.play(mv).is_ok())
            .ok_or_else(|| {
                GameEnd::forfeit(mover, Fault::IllegalMove, &answer.best_move, self.position())
            })?;
        let joint = if self.game.moves().len() == 1 { " moves " } else { " " };
        let _ = write!(self.position_command, "{joint}{}", lan(mv, self.variant));
        self.white_scores
            .push(answer.evaluation.map(|evaluation| centipawns(evaluation) * mover.sign()));
        self.last_move = self.pgn.tree.add(self.last_move, Some(mv));
        self.pgn.tree[self.last_move].comments.push(comment(answer));
        Ok(())
    }
}

fn centipawns(evaluation: Evaluation) -> i32 {
    const DECISIVE: i32 = 100_000;
    match evaluation {
        Evaluation::Centipawns(centipawns) => centipawns.clamp(-DECISIVE, DECISIVE),
        Evaluation::Mate(1..) => DECISIVE,
        Evaluation::Mate(_) => -DECISIVE,
    }
}

/// Score, depth and time in the form that Cute Chess uses, which other tools read.
fn comment(answer: &Answer) -> String {
    let (depth, seconds) = (answer.depth.unwrap_or(0), answer.time.as_secs_f64());
    match answer.evaluation {
        Some(Evaluation::Mate(moves @ 1..)) => {
            format!("+M{}/{depth} {seconds:.3}s", 2 * i64::from(moves) - 1)
        }
        Some(Evaluation::Mate(moves)) => {
            format!("-M{}/{depth} {seconds:.3}s", -2 * i64::from(moves))
        }
        Some(evaluation) => format!("{evaluation}/{depth} {seconds:.3}s"),
        None => format!("{seconds:.3}s"),
    }
}
