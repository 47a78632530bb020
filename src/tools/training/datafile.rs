//! Files of self-play games.
//!
//! A file has no header: each game carries its own mark, version, length and checksum. So files can
//! be appended to and joined with `cat`, and a reader finds its footing again after any damage.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::record::GameRecord;
use crate::tools::files::naming;

const MARK: &[u8; 3] = b"CPG";
const VERSION: u8 = 2;
/// The mark, the version and a 16-bit length.
const HEADER: usize = 6;
const CHECKSUM: usize = 4;
const LONGEST_FRAME: usize = HEADER + u16::MAX as usize + CHECKSUM;

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

pub struct DataWriter {
    file: File,
    path: PathBuf,
}

impl DataWriter {
    /// Refuses a file that holds anything other than games.
    pub fn append_to(path: &Path) -> io::Result<DataWriter> {
        let file = File::options().append(true).create(true).open(path).map_err(naming(path))?;
        let mut start = Vec::new();
        // A pipe holds nothing yet, and reading it would wait for ever.
        if path.is_file() {
            File::open(path)
                .and_then(|file| file.take(MARK.len() as u64).read_to_end(&mut start))
                .map_err(naming(path))?;
        }
        if !MARK.starts_with(&start) {
            return Err(naming(path)(invalid(
                "it is not a file of self-play games, so nothing is added".into(),
            )));
        }
        Ok(DataWriter { file, path: path.to_owned() })
    }

    /// The records go out in one write, so they stay together when threads or processes share a file.
    pub fn write(&self, records: &[GameRecord]) -> io::Result<()> {
        let frames = records.iter().map(frame).collect::<io::Result<Vec<_>>>();
        frames
            .and_then(|frames| (&self.file).write_all(&frames.concat()))
            .map_err(naming(&self.path))
    }
}

fn frame(game: &GameRecord) -> io::Result<Vec<u8>> {
    let payload = game.encode();
    let length =
        u16::try_from(payload.len()).map_err(|_| invalid("a game is too long to store".into()))?;
    let mut bytes = [&MARK[..], &[VERSION], &length.to_le_bytes(), &payload].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The version, payload and whole length of the frame at the start of `bytes`, if it is intact.
fn unframe(bytes: &[u8]) -> Option<(u8, &[u8], usize)> {
    let &[version, low, high] = bytes.strip_prefix(MARK)?.first_chunk()?;
    let (sealed, rest) =
        bytes.split_at_checked(HEADER + usize::from(u16::from_le_bytes([low, high])))?;
    let is_intact = crc32fast::hash(sealed).to_le_bytes() == *rest.first_chunk()?;
    is_intact.then_some((version, &sealed[HEADER..], sealed.len() + CHECKSUM))
}

/// What a file held.
#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    pub games: u64,
    pub bytes: u64,
    pub damaged_bytes: u64,
    pub first_damage: Option<u64>,
}

/// Where a game lies in its file, and the checksum that it ends with.
pub struct Frame {
    pub bytes: Range<u64>,
    pub checksum: u32,
}

/// Hands every intact game of a file to `visit`.
pub fn read(
    path: &Path,
    mut visit: impl FnMut(GameRecord) -> io::Result<()>,
) -> io::Result<Contents> {
    read_frames(File::open(path).map_err(naming(path))?, path, |game, _| visit(game))
}

pub fn read_frames(
    mut source: impl Read,
    path: &Path,
    mut visit: impl FnMut(GameRecord, Frame) -> io::Result<()>,
) -> io::Result<Contents> {
    let refuse = |message: String| Err(naming(path)(invalid(message)));
    let (mut contents, mut buffer, mut start, mut has_more) =
        (Contents::default(), Vec::new(), 0, true);
    loop {
        if has_more && buffer.len() - start < LONGEST_FRAME {
            buffer.drain(..std::mem::take(&mut start));
            has_more =
                source.by_ref().take(1 << 20).read_to_end(&mut buffer).map_err(naming(path))? > 0;
        }
        let length = match unframe(&buffer[start..]) {
            Some((version @ 1..=VERSION, payload, length)) => {
                let Some(game) = GameRecord::decode(version, payload) else {
                    return refuse(format!(
                        "the game at byte {} breaks the rules of chess",
                        contents.bytes
                    ));
                };
                let checksum = buffer[..start + length]
                    .last_chunk()
                    .map_or(0, |&last| u32::from_le_bytes(last));
                visit(
                    game,
                    Frame { bytes: contents.bytes..contents.bytes + length as u64, checksum },
                )?;
                contents.games += 1;
                length
            }
            Some((version, ..)) => {
                return refuse(format!("format version {version} needs a newer Caponier"));
            }
            None if start == buffer.len() => break,
            None => {
                contents.first_damage.get_or_insert(contents.bytes);
                contents.damaged_bytes += 1;
                1
            }
        };
        start += length;
        contents.bytes += length as u64;
    }
    if contents.games == 0 && contents.bytes > 0 {
        return refuse("it holds no self-play games".into());
    }
    Ok(contents)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Color;
    use crate::chess::GameResult;
    use crate::chess::testing::random_game;
    use crate::eval::nnue::Fingerprint;
    use crate::score::Score;

    fn record(seed: u64) -> GameRecord {
        let game = random_game(seed);
        let plies =
            game.moves().iter().zip(-40..).map(|(&mv, score)| (mv, Score(score * 97))).collect();
        GameRecord {
            start: game.start().clone(),
            plies,
            result: GameResult::Win(Color::Black),
            teacher: Some(Fingerprint(7)),
        }
    }

    fn read_bytes(bytes: &[u8]) -> io::Result<(Vec<GameRecord>, Contents)> {
        let mut games = Vec::new();
        let contents = read_frames(bytes, Path::new("test"), |game, _| {
            games.push(game);
            Ok(())
        })?;
        Ok((games, contents))
    }

    #[test]
    fn games_come_back_as_they_were_written() {
        let games: Vec<_> = (0..20).map(record).collect();
        let bytes: Vec<u8> = games.iter().flat_map(|game| frame(game).unwrap()).collect();
        assert_eq!(read_bytes(&bytes).unwrap().0, games);
    }

    #[test]
    fn a_game_cut_short_anywhere_costs_only_itself() {
        let [first, torn, last] = [1, 2, 3].map(|seed| frame(&record(seed)).unwrap());
        for kept in 1..torn.len() {
            let (games, contents) =
                read_bytes(&[&first, &torn[..kept], &last, &torn[..kept]].concat()).unwrap();
            assert_eq!(games, [record(1), record(3)]);
            assert_eq!(
                (contents.damaged_bytes, contents.first_damage),
                (2 * kept as u64, Some(first.len() as u64))
            );
        }
    }

    #[test]
    fn foreign_and_newer_files_are_refused() {
        assert!(read_bytes(b"1. e4 e5").unwrap_err().to_string().contains("no self-play games"));
        let mut newer = b"CPG\x03\x00\x00".to_vec();
        newer.extend(crc32fast::hash(&newer).to_le_bytes());
        assert!(read_bytes(&newer).unwrap_err().to_string().contains("version 3"));
    }
}
