//! The classical evaluation, term by term, for people to read.

use std::fmt;

use super::{Phase, Scale, TABLES, Table, Tally, WEIGHTS, count_features};
use crate::chess::{Color, Position};

/// What one term gives each side in each stage of the game.
struct Term {
    name: &'static str,
    values: [[i32; 3]; 2],
}

impl Term {
    fn net(&self) -> [i32; 3] {
        [0, 1, 2].map(|stage| self.values[Color::White][stage] - self.values[Color::Black][stage])
    }
}

impl Tally for Vec<Term> {
    fn add(&mut self, color: Color, table: Table, index: usize, count: usize) {
        if let Some(term) = self.iter_mut().find(|term| term.name == table.term) {
            for (value, weight) in term.values[color].iter_mut().zip(WEIGHTS[table.weight(index)]) {
                *value += i32::from(weight) * count as i32;
            }
        }
    }
}

pub struct Trace {
    terms: Vec<Term>,
    phase: Phase,
    blended: i32,
    scale: Scale,
}

impl Trace {
    pub fn of(position: &Position) -> Trace {
        let mut terms: Vec<_> =
            TABLES.iter().map(|table| Term { name: table.term, values: [[0; 3]; 2] }).collect();
        terms.dedup_by_key(|term| term.name);
        count_features(position, &mut terms);
        let (board, phase) = (position.board(), Phase::of(position.board()));
        let blended =
            phase.blend([0, 1, 2].map(|stage| terms.iter().map(|term| term.net()[stage]).sum()));
        Trace { terms, phase, blended, scale: Scale::of(board, blended) }
    }

    pub fn for_white(&self) -> i32 {
        self.scale.apply(self.blended)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pawns = |value: i32| f64::from(value) / 100.0;
        writeln!(f, "{:<16}{:>8}{:>8}{:>8}", "Term", "White", "Black", "Net")?;
        for term in &self.terms {
            let [white, black] = term.values.map(|values| pawns(self.phase.blend(values)));
            let net = pawns(self.phase.blend(term.net()));
            writeln!(f, "{:<16}{white:>8.2}{black:>8.2}{net:>+8.2}", term.name)?;
        }
        writeln!(f, "{:<32}{:>+8.2}", "Drawishness", pawns(self.for_white() - self.blended))?;
        writeln!(f, "{:<32}{:>+8.2}", "Total, for White", pawns(self.for_white()))?;
        let [opening, middlegame, endgame] =
            self.phase.0.map(|share| 100.0 * f64::from(share) / f64::from(Phase::WHOLE));
        write!(
            f,
            "Phase: {opening:.0}% opening, {middlegame:.0}% middlegame, {endgame:.0}% endgame"
        )
    }
}
