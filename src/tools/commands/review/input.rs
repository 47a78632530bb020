//! The games to be reviewed, after a first look that counts them and finds the player.

use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::path::Path;

use super::Arguments;
use crate::notation::pgn::PgnReader;
use crate::tools::commands::players::Players;
use crate::tools::files;

pub struct Input {
    pub reader: PgnReader<'static>,
    /// Absent for a pipe, which is reviewed as it comes.
    pub games: Option<u64>,
}

impl Input {
    pub fn open(arguments: &Arguments) -> anyhow::Result<Input> {
        let Arguments { games: path, player, encoding, strip, .. } = arguments;
        let open = || PgnReader::open_as(path, encoding.named);
        if path.is_file() && path != Path::new("-") && !strip {
            return Ok(Input { games: Some(count(open()?, arguments)?), reader: open()? });
        }
        if player.is_none() {
            return Ok(Input { games: None, reader: open()? });
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut files::open_text_as(path, encoding.named)?, &mut copy)
            .map_err(files::naming(path))?;
        let mut from_start = || -> io::Result<PgnReader<'static>> {
            copy.rewind()?;
            let text: BufReader<File> = BufReader::new(copy.try_clone()?);
            Ok(PgnReader::new(text, &path.display().to_string()))
        };
        Ok(Input { games: Some(count(from_start()?, arguments)?), reader: from_start()? })
    }
}

/// It also makes sure, before hours are spent, that the player is there.
fn count(
    reader: PgnReader,
    Arguments { games: path, player, .. }: &Arguments,
) -> anyhow::Result<u64> {
    let (mut games, mut missing, mut players) = (0, player.as_deref(), Players::default());
    for game in reader {
        games += 1;
        if let (Ok(game), Some(player)) = (game, missing) {
            missing = missing.filter(|_| game.color_of(player).is_none());
            players.count(&game);
        }
    }
    missing.map_or(Ok(games), |player| Err(players.lack(player, path)))
}
