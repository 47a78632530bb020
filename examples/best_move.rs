//! Searches a position for a second, and prints each iteration's line as it is found.
//!
//! `cargo run --release --example best_move -- "FEN"`

use std::error::Error;
use std::time::Duration;

use caponier::chess::{Game, Position, Variant};
use caponier::engine::{Engine, Limits, Progress, Signals};
use caponier::notation;

fn main() -> Result<(), Box<dyn Error>> {
    let fen = std::env::args().nth(1);
    let game = Game::new(fen.map_or(Ok(Position::start()), |fen| Position::from_fen(&fen))?);
    let mut engine = Engine::new()?;
    engine.set_option("Hash", "64")?;

    let limits = Limits::move_time(Duration::from_secs(1));
    let report = engine.search_with(&game, &limits, &Signals::default(), |progress| {
        if let Progress::Lines(report) = progress {
            let line = report.best();
            let moves: Vec<_> =
                line.moves.iter().map(|&mv| notation::lan(mv, Variant::Standard)).collect();
            println!("{:>2} {:>6} {}", report.depth, line.evaluation, moves.join(" "));
        }
    });

    match report.best_move().and_then(|mv| notation::san(game.position(), mv)) {
        Some(best) => println!("Best move: {best}"),
        None => println!("There is no legal move"),
    }
    Ok(())
}
