//! What is kept in memory of each game, so that no list, search or tree has to read a file.

use serde::Serialize;

use super::format;
use super::identity::{Day, Identity, folded, name_key};
use super::names::Arrival;
use crate::book::OpeningName;
use crate::chess::{Color, GameResult};
use crate::notation::pgn::PgnGame;
use crate::tools::openings::Course;
use crate::tools::web::study::play;

/// What the page shows.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Caption {
    pub id: String,
    /// The players, or else the chapter or the event.
    title: String,
    pub white: String,
    pub black: String,
    pub result: String,
    pub date: String,
    /// With its round or chapter.
    event: String,
    opening: String,
    plies: usize,
    pub is_reviewed: bool,
    pub awaits_review: bool,
    repertoire: Option<String>,
}

pub struct Entry {
    pub caption: Caption,
    pub arrival: Arrival,
    pub identity: Identity,
    pub origin: Option<Identity>,
    pub name_keys: [String; 2],
    /// All of the caption, for a search by words.
    pub words: String,
    pub day: Day,
    pub result: Option<GameResult>,
    pub course: Course,
    /// The side that the engine had, in a game played here.
    pub engine: Option<Color>,
    pub repertoire: Option<Color>,
}

impl Caption {
    fn new(id: &str, game: &PgnGame) -> Caption {
        let tag = |name| game.tags.known(name).map(str::to_owned);
        let tagged = tag("Opening")
            .map(|name| tag("ECO").map_or(name.clone(), |eco| format!("{name} ({eco})")));
        let [white, black] = Color::ALL.map(|color| game.player(color));
        let has_players = tag("White").or(tag("Black")).is_some();
        let (chapter, event) = (tag("ChapterName"), tag("StudyName").or(tag("Event")));
        let round = tag("Round").filter(|round| round != "-").map(|round| format!("round {round}"));
        let heading = chapter.clone().or(event.clone()).filter(|_| !has_players);
        let parts = [event, chapter, round].into_iter().filter(|part| *part != heading).flatten();
        Caption {
            id: id.to_owned(),
            event: parts.collect::<Vec<_>>().join(", "),
            title: heading.unwrap_or_else(|| format!("{white} – {black}")),
            white,
            black,
            result: game.result_text(),
            date: tag("Date").or(tag("UTCDate")).unwrap_or_default(),
            opening: tagged
                .or_else(|| Some(OpeningName::of(&game.to_game())?.to_string()))
                .unwrap_or_default(),
            plies: game.tree.main_line().count(),
            is_reviewed: format::is_reviewed(game),
            awaits_review: format::awaits_review(game),
            repertoire: format::repertoire(game).map(|color| color.to_string()),
        }
    }
}

impl Entry {
    pub fn new(id: &str, game: &PgnGame) -> Entry {
        let caption = Caption::new(id, game);
        let Caption { title, white, black, result, date, event, opening, repertoire, .. } =
            &caption;
        let kind = repertoire.as_ref().map_or(String::new(), |color| format!("{color} repertoire"));
        Entry {
            arrival: Arrival::of(id),
            identity: Identity::of(game),
            origin: Identity::origin_of(game),
            name_keys: [white, black].map(|name| name_key(name)),
            words: folded(&format!("{title} {event} {opening} {date} {result} {kind}")),
            day: Day::of(game),
            result: game.result,
            course: Course::of(game),
            engine: play::engine_side(game),
            repertoire: format::repertoire(game),
            caption,
        }
    }
}
