//! Compressed files, read as streams. Published ones often hold several streams or members in a row.

use std::fs::File;
use std::io::{self, BufRead, PipeReader, Read, Write};
use std::path::Path;
use std::thread::JoinHandle;

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use zip::ZipArchive;

use super::text::{Bytes, Compression, Encoding, Text, transcode};
use crate::util::threads;

impl Compression {
    pub(super) fn unpack(self, bytes: Text, encoding: Option<Encoding>) -> io::Result<Bytes> {
        let unpacked: Bytes = match self {
            Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
            Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(bytes)),
            Compression::Zstd => Box::new(Frames { source: bytes, decoder: FrameDecoder::new() }),
            Compression::Zip => return Ok(Box::new(Members::of(bytes, encoding)?)),
        };
        Ok(Box::new(transcode(unpacked, encoding)))
    }
}

/// The frames of Zstandard, one after another. Its crate leaves that loop to its caller.
struct Frames<'a> {
    source: Text<'a>,
    decoder: FrameDecoder,
}

impl Frames<'_> {
    fn begin_frame(&mut self) -> io::Result<()> {
        match self.decoder.reset(&mut self.source) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink()).map(drop)
            }
            other => other.map_err(io::Error::other),
        }
    }

    fn is_frame_damaged(&self) -> bool {
        let stored = self.decoder.get_checksum_from_data();
        stored.is_some() && stored != self.decoder.get_calculated_checksum()
    }
}

impl Read for Frames<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.decoder.can_collect() == 0 {
            if !self.decoder.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.decoder.decode_blocks(&mut self.source, one_block).map_err(|error| {
                    io::Error::other(format!("it is damaged or cut short: {error}"))
                })?;
            } else if self.is_frame_damaged() {
                return Err(io::Error::other("it is damaged: its checksum does not match"));
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.begin_frame()?;
            }
        }
        self.decoder.read(out)
    }
}

/// The games or positions in a zip archive, which a thread unpacks as they are read.
struct Members {
    pipe: PipeReader,
    unpacker: Option<JoinHandle<io::Result<()>>>,
}

impl Members {
    fn of(mut bytes: Text, encoding: Option<Encoding>) -> io::Result<Members> {
        // An archive's index is at its end, so it has to be where it can be gone back in.
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut bytes, &mut copy)?;
        let mut archive = ZipArchive::new(copy)?;
        let (wanted, (pipe, mut sink)) = (wanted_members(&mut archive)?, io::pipe()?);
        let unpack = move || {
            wanted.into_iter().try_for_each(|index| {
                io::copy(&mut transcode(archive.by_index(index)?, encoding), &mut sink)?;
                sink.write_all(b"\n\n")
            })
        };
        Ok(Members { pipe, unpacker: Some(threads::spawn(unpack)?) })
    }
}

/// Those that are named as chess files, or else the only file that there is.
fn wanted_members(archive: &mut ZipArchive<File>) -> io::Result<Vec<usize>> {
    let (mut chess, mut others) = (Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        let name = String::from_utf8_lossy(member.name_raw()).to_lowercase();
        // macOS adds a hidden twin of each file.
        let is_hidden =
            Path::new(&name).file_name().is_none_or(|last| last.as_encoded_bytes()[0] == b'.');
        let is_chess = [".pgn", ".epd", ".fen"].iter().any(|ending| name.ends_with(ending));
        if member.is_file() && !is_hidden {
            if is_chess { &mut chess } else { &mut others }.push(index);
        }
    }
    match (chess.is_empty(), others.len()) {
        (false, _) => Ok(chess),
        (true, 1) => Ok(others),
        (true, _) => Err(io::Error::other("the archive holds no .pgn, .epd or .fen file")),
    }
}

impl Read for Members {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.pipe.read(out)?;
        match self.unpacker.take_if(|_| count == 0 && !out.is_empty()).map(JoinHandle::join) {
            Some(Ok(Err(error))) => Err(error),
            Some(Err(panic)) => std::panic::resume_unwind(panic),
            _ => Ok(count),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;
    use crate::util::files::decode;

    fn read(packed: &[u8]) -> io::Result<Vec<String>> {
        let text = io::read_to_string(decode(packed, None)?)?;
        Ok(text.split_whitespace().map(str::to_owned).collect())
    }

    fn read_all(mut encoder: impl Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        encoder.read_to_end(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn every_stream_of_a_file_is_read_and_a_cut_one_is_an_error() {
        type Packer = fn(&[u8]) -> Vec<u8>;
        let packers: [Packer; 3] = [
            |text| read_all(flate2::read::GzEncoder::new(text, Default::default())),
            |text| read_all(bzip2::read::BzEncoder::new(text, Default::default())),
            // A skippable frame comes first, as `pzstd` writes it.
            |text| {
                let frame = compress_to_vec(text, CompressionLevel::Fastest);
                [&b"\x50\x2A\x4D\x18\x02\0\0\0ab"[..], &frame].concat()
            },
        ];
        for pack in packers {
            let packed = [pack(b"one\n"), pack(b"two\n")].concat();
            assert_eq!(read(&packed).unwrap(), ["one", "two"]);
            assert!(read(&packed[..packed.len() - 5]).is_err());
        }
    }

    #[test]
    fn an_archive_gives_its_chess_files_each_in_its_own_encoding() {
        let pack = |members: &[(&str, &[u8])]| {
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes) in members {
                archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
                archive.write_all(bytes).unwrap();
            }
            archive.finish().unwrap().into_inner()
        };
        let week = pack(&[
            ("readme.txt", b"no"),
            ("a.pgn", b"one"),
            ("__MACOSX/._a.pgn", b"no"),
            ("more/B.PGN", b"\xFF\xFEt\0w\0o\0"),
        ]);
        assert_eq!(read(&week).unwrap(), ["one", "two"]);
        let refusal = read(&pack(&[("a.cbh", b""), ("a.cbg", b"")])).unwrap_err();
        assert!(refusal.to_string().contains("no .pgn"));
    }
}
