//! Tests that a review never touches what the user has written.

use proptest::prelude::*;

use super::batch::Batch;
use super::{Review, without_notes};
use crate::chess::testing::{random_game, seeded};
use crate::engine::{Engine, Limits, Signals};
use crate::notation::pgn::{Glyph, NodeId, PgnGame};

/// The reviewed game, as it reads back from its text.
fn reviewed(game: &PgnGame, depth: u32, has_variations: bool) -> PgnGame {
    let (engines, mut done) = (vec![Engine::with_hash(1).unwrap()], None);
    let (limits, signals) = (&Limits::depth(depth), &Signals::default());
    let batch = Batch { engines, limits, signals, student: None, has_variations, on_move: &|| {} };
    let keep = |review: Result<Review, ()>| {
        done = Some(review.unwrap().annotated().to_string());
        std::io::Result::Ok(())
    };
    batch.review([Ok(game.clone())].into_iter(), keep).unwrap();
    done.unwrap().parse().unwrap()
}

fn flat(game: &PgnGame) -> String {
    game.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What looks most like a review's own writing.
const WORDS: [&str; 9] = [
    "Blunder: allows mate in 1.",
    "Better:",
    "Refutation:",
    "Book.",
    "[%eval 0.25]",
    "[%eval #1] The only good move.",
    "[%clk 0:01:00] two\n\nlines",
    "[%loss 0.3]",
    "",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..seeded() })]

    #[test]
    fn removing_the_notes_gives_any_game_back_however_often_it_was_reviewed(
        seed in 0..1000_u64,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6, prop::sample::select(&WORDS[..]), 1..7_u8), 0..25),
        has_variations: bool,
    ) {
        let played = random_game(seed);
        let mut game = PgnGame::new(played.start().clone());
        game.tree.add_line(NodeId::ROOT, &played.moves()[..played.moves().len().min(12)]);
        for (place, kind, words, number) in edits {
            let id = *place.get(&game.tree.in_order().collect::<Vec<_>>());
            let legal = game.position_at(id).legal_moves();
            match kind {
                0 | 1 => game.tree[id].comments.push(words.to_owned()),
                2 if id != NodeId::ROOT => game.tree[id].glyphs.push(Glyph(number)),
                3 => game.tags.set(["Annotator", "WhiteAccuracy", "ECO"][usize::from(number) % 3], "mine"),
                _ if !legal.is_empty() => {
                    let added = game.tree.add(id, Some(*place.get(&legal)));
                    let node = &mut game.tree[added];
                    if kind == 4 { &mut node.introduction } else { &mut node.epilogue }.push(words.to_owned());
                }
                _ => {}
            }
        }
        let game: PgnGame = game.to_string().parse().unwrap();
        let once = reviewed(&game, 2, has_variations);
        prop_assert_ne!(once.to_string(), game.to_string());
        prop_assert_eq!(without_notes(&once).to_string(), game.to_string());
        prop_assert_eq!(reviewed(&once, 2, has_variations).to_string(), once.to_string());
        prop_assert_eq!(without_notes(&reviewed(&once, 1, !has_variations)).to_string(), game.to_string());
    }
}

const SCHOLARS_MATE: &str = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0";

#[test]
fn what_the_user_does_to_a_note_is_theirs() {
    let once = flat(&reviewed(&SCHOLARS_MATE.parse().unwrap(), 6, false));
    for (old, new, kept) in [
        ("allows mate in 1.", "allows mate in 1. Ouch!", "3. Bc4 Nf6 { Ouch! } 4."),
        ("allows mate", "walks into mate", "Nf6 { Blunder: walks into mate in 1. }"),
        ("3... Nf6 4. Qxf7# )", "3... Nf6 4. Qxf7# $1 )", "( 3... Nf6 4. Qxf7# $1 )"),
        ("3... Nf6 4. Qxf7# )", "3... Nf6 4. Qxf7# ) { See? }", "3. Bc4 Nf6 { See? } 4."),
        ("[%eval #1]", "[%eval #2]", "Nf6 { [%eval #2] }"),
        ("[ECO \"", "[ECO \"Z", "[ECO \"Z"),
    ] {
        assert!(once.contains(old), "{old}: {once}");
        let bare = flat(&without_notes(&once.replace(old, new).parse().unwrap()));
        assert!(
            bare.contains(kept) && !bare.contains("caponier") && !bare.contains("$4"),
            "{bare}"
        );
    }
}

#[test]
fn notes_are_still_found_once_another_program_has_joined_the_comments() {
    let game: PgnGame =
        SCHOLARS_MATE.replace("Nf6", "Nf6?! {Inaccuracy: too hasty.}").parse().unwrap();
    let once = flat(&reviewed(&game, 6, false));
    assert!(
        once.contains("Nf6 $6 {") && once.contains("mark=?? ") && once.contains("Better:"),
        "{once}"
    );
    let joined = once.replace("} {", "").replace(" mate in", "\nmate in");
    assert_eq!(flat(&without_notes(&joined.parse().unwrap())), flat(&game));
}

#[test]
fn side_lines_are_reviewed_only_when_asked_and_a_draw_that_nobody_claimed_is_played_on() {
    let game = "1. e4 e5 2. Qh5 Nc6 3. Bc4 g6 (3... Nf6 4. a3) *".parse().unwrap();
    let [plain, whole] = [false, true].map(|asked| flat(&reviewed(&game, 4, asked)));
    assert!(
        plain.contains("( 3... Nf6 4. a3 )") && whole.contains("Nf6 $4") && whole.contains("a3 $4")
    );
    let late = "[FEN \"3qk3/8/8/8/8/8/8/3QK3 w - - 100 90\"]\n90. Qd5 Qxd5 *".parse().unwrap();
    assert!(flat(&reviewed(&late, 4, false)).contains("Qd5 $4"));
}
