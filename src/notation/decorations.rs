//! What people write after a move: marks of check, of praise and of who stands better.

use arrayvec::ArrayVec;

/// A numeric annotation glyph (NAG) of the PGN standard, such as 2 for `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph(pub u8);

impl Glyph {
    pub(crate) const GOOD: Glyph = Glyph(1);

    /// Whether it is one of those from `!` to `?!`, of which a move has at most one.
    pub(crate) fn judges_move(self) -> bool {
        (1..=6).contains(&self.0)
    }

    /// The mark that people write for it, if there is one.
    pub fn symbol(self) -> Option<&'static str> {
        GLYPH_MARKS.iter().find(|&&(_, number)| number == self.0).map(|&(mark, _)| mark)
    }
}

const NOVELTY: Glyph = Glyph(146);

/// Each mark comes before any that ends it.
#[rustfmt::skip]
const GLYPH_MARKS: [(&str, u8); 33] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2), ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6),
    ("□", 7), ("=/∞", 44), ("∞", 13), ("⩲", 14), ("+=", 14), ("+/=", 14), ("⩱", 15), ("=+", 15), ("=/+", 15),
    ("±", 16), ("+/-", 16), ("+/−", 16), ("∓", 17), ("-/+", 17), ("−/+", 17), ("+-", 18), ("+−", 18), ("+–", 18),
    ("-+", 19), ("−+", 19), ("–+", 19), ("=", 10), ("TN", 146),
];

/// These say nothing that the position does not.
const PLAIN_MARKS: [&str; 12] =
    ["+", "#", "†", "‡", "e.p.", "e.p", "ep", "ch", "mate", ".", ",", "\u{FE0F}"];

/// More marks than this on one move are not marks.
const MAX_MARKS: usize = 8;

pub(super) type Glyphs = ArrayVec<Glyph, MAX_MARKS>;

/// A word without the marks at its end, and the glyphs that those stand for.
#[inline(always)]
pub(super) fn undecorated(word: &str) -> (&str, Glyphs) {
    if word.ends_with(|last: char| last.is_ascii_digit()) {
        (word, Glyphs::new())
    } else {
        strip_marks(word)
    }
}

fn strip_marks(mut word: &str) -> (&str, Glyphs) {
    let mut glyphs = Glyphs::new();
    for _ in 0..MAX_MARKS {
        let Some((rest, glyph)) = last_mark(word) else { break };
        word = rest;
        glyphs.extend(glyph);
    }
    glyphs.reverse();
    (word, glyphs)
}

fn last_mark(word: &str) -> Option<(&str, Option<Glyph>)> {
    if word.ends_with(|last: char| last.is_ascii_digit() || last == 'O') {
        return None;
    }
    let glyph = GLYPH_MARKS
        .iter()
        .find_map(|&(mark, number)| Some((word.strip_suffix(mark)?, Some(Glyph(number)))));
    let plain = || PLAIN_MARKS.iter().find_map(|mark| Some((word.strip_suffix(mark)?, None)));
    let novelty =
        || Some((word.strip_suffix('N').filter(|rest| !may_promote(rest))?, Some(NOVELTY)));
    glyph.or_else(plain).or_else(novelty)
}

/// Whether an `N` after this text would be a knight, and not a novelty.
fn may_promote(text: &str) -> bool {
    text.ends_with(['=', '/', '('])
        || text.ends_with(['1', '8']) && !text.starts_with(['K', 'Q', 'R', 'B', 'N'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_read_alone_or_run_together() {
        for (word, bare, numbers) in [
            ("exd6ep", "exd6", &[][..]),
            ("exd6e.p.+!?±", "exd6", &[5, 16]),
            ("Qh5++-", "Qh5", &[18]),
            ("Nf3N=", "Nf3", &[146, 10]),
            ("Rd8N", "Rd8", &[146]),
            ("a8N+", "a8N", &[]),
            ("a8=N", "a8=N", &[]),
            ("O-O-O+??", "O-O-O", &[4]),
            ("+/-", "", &[16]),
        ] {
            let (rest, glyphs) = undecorated(word);
            assert_eq!(
                (rest, &glyphs.iter().map(|glyph| glyph.0).collect::<Vec<_>>()[..]),
                (bare, numbers)
            );
        }
    }
}
