//! Games from outside come in here, and one that the library has already only adds its notes.

use std::collections::HashMap;
use std::fs::File;
use std::io;

use super::identity::Identity;
use super::merge::merge;
use super::names::{self, Arrival};
use super::{Library, parse_file};
use crate::chess::GameResult;
use crate::notation::pgn::PgnGame;
use crate::tools::web::study::check_size;

#[derive(Clone, Copy, PartialEq)]
pub enum Reception {
    Added,
    /// It was there, and has gained something.
    Merged,
    Known,
}

/// One import. Another waits until it is dropped, or the two could each add the same game.
pub struct Intake<'a> {
    library: &'a Library,
    /// The games that go by each identity, those whose present one it is first.
    known: HashMap<Identity, Vec<(String, Option<GameResult>)>>,
    next: Arrival,
    _turn: File,
}

/// The game's text, unless that could not be opened again.
pub fn storable(game: &PgnGame) -> Result<String, String> {
    let text = game.to_string();
    check_size(game)?;
    parse_file("as it would be saved", text.as_bytes()).map_err(|error| error.to_string())?;
    Ok(text)
}

impl Intake<'_> {
    pub fn begin(library: &Library) -> io::Result<Intake<'_>> {
        let _turn = library.lock_named(".import.lock")?;
        library.scan()?;
        let (games, mut known) = (&library.contents()?.games, HashMap::<_, Vec<_>>::new());
        let present = games.iter().map(|entry| (entry.identity, entry));
        let former = games.iter().filter_map(|entry| Some((entry.origin?, entry)));
        for (identity, entry) in present.chain(former) {
            known.entry(identity).or_default().push((entry.caption.id.clone(), entry.result));
        }
        Ok(Intake { library, known, next: Arrival::now(), _turn })
    }

    /// Two games that ended differently are two, whatever else they share.
    pub fn twin_of(&self, game: &PgnGame) -> Option<String> {
        let identities = [Identity::of(game)].into_iter().chain(Identity::origin_of(game));
        let mut twins = identities.filter_map(|identity| self.known.get(&identity)).flatten();
        let agrees = |result: &Option<GameResult>| {
            result.zip(game.result).is_none_or(|(one, other)| one == other)
        };
        twins.find(|(_, result)| agrees(result)).map(|(id, _)| id.clone())
    }

    /// `text` is what [`storable`] gave. Returns the game's id.
    pub fn take(&mut self, game: &PgnGame, text: &str) -> io::Result<(String, Reception)> {
        let _lock = self.library.lock()?;
        if let Some(id) = self.twin_of(game)
            && let Some(reception) = self.merge_into(&id, game)?
        {
            return Ok((id, reception));
        }
        let id = names::unused(&self.library.folder, &self.next.stem(game));
        // Waiting for the disk after each of thousands of games would take minutes. They replace
        // nothing, their source remains, and a file that a crash has cut short is known as such.
        self.library.begin_writing(&id, text)?.finish_hastily()?;
        self.library.refresh(&id);
        self.known.entry(Identity::of(game)).or_default().push((id.clone(), game.result));
        self.next.place += 1;
        Ok((id, Reception::Added))
    }

    /// Nothing, if the twin has gone or cannot hold any more. The caller has the library's lock.
    pub fn merge_into(&self, id: &str, game: &PgnGame) -> io::Result<Option<Reception>> {
        let Ok((mut twin, _)) = self.library.read(id) else { return Ok(None) };
        let before = twin.to_string();
        merge(&mut twin, game);
        match storable(&twin) {
            Ok(text) if text == before => Ok(Some(Reception::Known)),
            Ok(text) => self.library.write(id, &text).map(|()| Some(Reception::Merged)),
            Err(_) => Ok(None),
        }
    }
}
