//! The games to be reviewed, after a first look that counts them and finds the player.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::path::Path;

use anyhow::bail;

use super::Arguments;
use crate::chess::Color;
use crate::notation::pgn::PgnReader;
use crate::tools::files;

const MAX_NAMES_LISTED: usize = 20;
const MAX_NAMES_COUNTED: usize = 100_000;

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
    let (mut games, mut missing, mut counts) =
        (0, player.as_deref(), BTreeMap::<String, u64>::new());
    for game in reader {
        games += 1;
        if let (Ok(game), Some(player)) = (game, missing) {
            missing = missing.filter(|_| game.color_of(player).is_none());
            for name in Color::ALL.map(|color| game.player(color)) {
                if counts.len() < MAX_NAMES_COUNTED || counts.contains_key(&name) {
                    *counts.entry(name).or_default() += 1;
                }
            }
        }
    }
    let Some(player) = missing else { return Ok(games) };
    let mut names: Vec<_> = counts.into_iter().collect();
    names.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
    let rows =
        names.iter().take(MAX_NAMES_LISTED).map(|(name, games)| format!("\n{games:>6}  {name}"));
    let more = (names.len() > MAX_NAMES_LISTED)
        .then(|| format!("\n        and {} more", names.len() - MAX_NAMES_LISTED));
    let listed: String = rows.chain(more).collect();
    bail!("{} has no game of {player:?}. It has games of:{listed}", path.display())
}
