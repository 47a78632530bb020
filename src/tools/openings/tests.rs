use super::costs::costliest_lines;
use super::repertoire::{Leaver, Repertoire, colors_of};
use super::tree::Fork;
use super::{Course, PlayedGame};
use crate::chess::{Color, Game};
use crate::notation::pgn::PgnGame;

fn parsed(texts: &[&str]) -> Vec<PgnGame> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// Has `check` look at some games as White played them.
fn with_games(texts: &[&str], check: impl FnOnce(&[PlayedGame])) {
    let games = parsed(texts);
    let courses: Vec<_> = games.iter().map(Course::of).collect();
    let played = courses.iter().zip(&games).enumerate();
    let played = played.filter_map(|(number, (course, game))| {
        PlayedGame::new(number, course, game.result, Color::White)
    });
    check(&played.collect::<Vec<_>>());
}

#[test]
fn transpositions_join_and_a_game_counts_once() {
    let texts = [
        "1. d4 d5 2. Nf3 Nf6 1-0",
        "1. Nf3 d5 2. d4 Nf6 1/2-1/2",
        "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 d5 4. d4 c5 *",
        "[FEN \"4k3/8/8/8/8/8/8/4K2R w\"] 1. Rh2 0-1",
    ];
    with_games(&texts, |games| {
        let forks = Fork::all_from(Game::default(), games, 1, 4);
        let counts = |fork: &Fork| {
            Vec::from_iter(
                fork.moves.iter().map(|branch| format!("{} {}", branch.san, branch.record.games)),
            )
        };
        assert_eq!(
            (forks[0].record.games, counts(&forks[0])),
            (3, vec!["Nf3 2".into(), "d4 1".into()])
        );
        let joined: Vec<_> = forks
            .iter()
            .filter(|fork| fork.line.fen.starts_with("rnbqkbnr/ppp1pppp/8/3p4/3P4/5N2"))
            .collect();
        assert_eq!(
            (joined.len(), joined[0].record.games, joined[0].record.score),
            (1, 3, Some(0.75))
        );
        assert_eq!(
            (counts(joined[0]), &joined[0].moves[0].numbers),
            (vec!["Nf6 2".into(), "c5 1".into()], &vec![0, 1])
        );
    });
}

#[test]
fn a_costly_line_is_named_once_and_as_deep_as_the_loss_goes() {
    let texts =
        [["1. e4 c5 2. Nf3 d6 0-1"; 4], ["1. e4 c5 2. Nf3 Nc6 1/2-1/2"; 4], ["1. e4 e5 1-0"; 4]]
            .concat();
    with_games(&texts, |games| {
        let lines: Vec<_> = costliest_lines(games)
            .into_iter()
            .map(|costly| (costly.line.line, costly.points_lost))
            .collect();
        assert_eq!(lines, [("1. e4 c5 2. Nf3 d6".to_owned(), 2.0)]);
    });
}

#[test]
fn a_repertoire_says_who_left_it_and_what_has_no_answer() {
    let chapters = parsed(&["1. e4 e5 (1... c5 2. Nf3 d6 3. d4) (1... e6) 2. Nf3 Nc6 3. Bb5 *"]);
    let repertoire = Repertoire::new(Color::White, &chapters);
    let texts = [
        "1. e4 e5 2. Bc4 Nf6 *",
        "1. e4 c6 2. d4 *",
        "1. e4 c6 2. Nc3 *",
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *",
        "1. Nf3 c5 2. e4 d6 3. d4 *",
        "1. e4 e6 2. d4 *",
    ];
    with_games(&texts, |games| {
        let told = |number: usize| {
            let departure = repertoire.departure(&games[number]).unwrap();
            (
                departure.left_by,
                departure.played.unwrap(),
                departure.expected.join(" "),
                departure.transposes_back,
            )
        };
        assert_eq!(told(0), (Leaver::Player, "2. Bc4".into(), "Nf3".into(), false));
        assert_eq!(told(1), (Leaver::Opponent, "1... c6".into(), "e5 c5 e6".into(), false));
        assert_eq!(told(3), (Leaver::Nobody, "3... a6".into(), String::new(), false));
        assert_eq!(told(4), (Leaver::Player, "1. Nf3".into(), "e4".into(), true));
        let gaps: Vec<_> = repertoire
            .gaps(games)
            .iter()
            .map(|gap| format!("{} {}", gap.record.games, gap.line.line))
            .collect();
        assert_eq!(gaps, ["2 1. e4 c6", "1 1. e4 e6", "1 1. e4 e5 2. Nf3 Nc6 3. Bb5 a6"]);
    });
}

#[test]
fn a_chapters_colour_is_told_only_where_it_shows() {
    let colors = |texts: &[&str]| colors_of(&parsed(texts));
    let [white, black] = Color::ALL.map(Some);
    assert_eq!(
        colors(&["1. e4 e5 (1... c5 2. c3) 2. Nf3 *", "1. e4 (1. d4 d5) c6 *"]),
        [white, black]
    );
    assert_eq!(colors(&["1. e4 e5 2. Nf3 *", "1. e4 c5 2. c3 *"]), [white, white]);
    assert_eq!(colors(&["[Orientation \"black\"] 1. e4 *", "1. e4 e5 2. Nf3 *"]), [black, None]);
}
