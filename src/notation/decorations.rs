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

    pub(crate) fn leads(self) -> bool {
        LEADING_GLYPHS.contains(&self.0)
    }

    /// The mark that people write for it, if there is one.
    pub fn symbol(self) -> Option<&'static str> {
        GLYPH_MARKS.iter().find(|&&(_, number)| number == self.0).map(|&(mark, _)| mark)
    }
}

/// Marks that are letters, which after a pawn's last step would be promotions.
const LETTER_MARKS: [(char, Glyph); 2] = [('N', Glyph(146)), ('D', Glyph(201))];

/// A glyph's usual mark comes first. The others are Scid's, and the letters that stand for the marks in
/// ChessBase's fonts.
#[rustfmt::skip]
const GLYPH_MARKS: &[(&str, u8)] = &[
    ("!", 1), ("?", 2), ("!!", 3), ("‼", 3), ("??", 4), ("⁇", 4), ("!?", 5), ("⁉", 5), ("?!", 6), ("⁈", 6),
    ("□", 7), ("™", 7), ("forced", 7), ("=", 10), ("∞", 13), ("~", 13), ("÷", 13),
    ("⩲", 14), ("+=", 14), ("+/=", 14), ("²", 14), ("⩱", 15), ("=+", 15), ("=/+", 15), ("³", 15),
    ("±", 16), ("+/-", 16), ("+/−", 16), ("∓", 17), ("-/+", 17), ("−/+", 17), ("µ", 17),
    ("+-", 18), ("+−", 18), ("+–", 18), ("-+", 19), ("−+", 19), ("–+", 19),
    ("+--", 20), ("+−−", 20), ("--+", 21), ("−−+", 21), ("⨀", 22), ("⊙", 22), ("○", 26), ("⟳", 32), ("↻", 32),
    ("↑", 36), ("|^", 36), ("ƒ", 36), ("→", 40), ("->", 40), ("‚", 40),
    ("=/∞", 44), ("=∞", 44), ("=/&", 44), ("=/~", 44), ("⯹", 44), ("©", 44),
    ("⇆", 132), ("⇄", 132), ("<=>", 132), ("„", 132), ("⊕", 138), ("⨁", 138),
    ("∆", 140), ("Δ", 140), ("/\\", 140), ("∇", 141), ("⌓", 142), ("¹", 142), (">=", 142), ("≥", 142),
    ("≤", 143), ("<=", 143), ("RR", 145), ("TN", 146),
];

/// From "with the idea" to "worse is". They stand in front of a move, and may be joined to it.
const LEADING_GLYPHS: std::ops::RangeInclusive<u8> = 140..=143;

/// Such a glyph at the start of a text, and the text after it.
pub(super) fn leading_glyph(text: &str) -> Option<(Glyph, &str)> {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let marks = GLYPH_MARKS.iter().filter(|(mark, _)| text.starts_with(mark));
    let &(mark, number) = marks.max_by_key(|(mark, _)| mark.len())?;
    LEADING_GLYPHS.contains(&number).then(|| (Glyph(number), &text[mark.len()..]))
}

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
    let fitting = GLYPH_MARKS.iter().filter(|(mark, _)| word.ends_with(mark));
    let glyph = (fitting.max_by_key(|(mark, _)| mark.len()))
        .map(|&(mark, number)| (&word[..word.len() - mark.len()], Some(Glyph(number))));
    let plain = || PLAIN_MARKS.iter().find_map(|mark| Some((word.strip_suffix(mark)?, None)));
    let letter = |&(letter, glyph): &(char, Glyph)| {
        Some((word.strip_suffix(letter).filter(|rest| !may_promote(rest))?, Some(glyph)))
    };
    glyph.or_else(plain).or_else(|| LETTER_MARKS.iter().find_map(letter))
}

/// Whether a letter after this text would be a promotion, and not a mark.
fn may_promote(text: &str) -> bool {
    text.trim_end_matches(['=', '/', '(']).ends_with(['1', '8'])
        && !text.starts_with(|first: char| first.is_uppercase() && first != 'P')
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
            ("Nf3!?=/&↑D", "Nf3", &[5, 44, 36, 201]),
            ("+--", "", &[20]),
            ("--+", "", &[21]),
            ("Bb5™²", "Bb5", &[7, 14]),
            ("a8=D", "a8=D", &[]),
        ] {
            let (rest, glyphs) = undecorated(word);
            assert_eq!(
                (rest, &glyphs.iter().map(|glyph| glyph.0).collect::<Vec<_>>()[..]),
                (bare, numbers)
            );
        }
    }
}
