//! An engine in a match: how it is started, and what tells it from a rebuilt one.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::time_control::TimeControl;
use crate::tools::files::naming;

/// UCI options, as names and values.
pub type Options = Vec<(String, String)>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    pub program: PathBuf,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// Where it runs, if not here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
    /// In place of the one that it gives itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub options: Options,
    #[serde(rename = "pace")]
    pub time_control: TimeControl,
}

/// A file's path, or else a command line in which `name=`, `dir=` and `option.NAME=` are for us.
impl FromStr for Contestant {
    type Err = String;

    fn from_str(text: &str) -> Result<Contestant, String> {
        if Path::new(text).is_file() {
            return Ok(Contestant { program: text.into(), ..Contestant::default() });
        }
        if text.contains(['\n', '\r']) {
            return Err("it must be one line".to_owned());
        }
        // On Windows a backslash is part of a path, and escapes nothing.
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let mut words = shlex::split(&text).ok_or("a quote is not closed")?.into_iter();
        let program = words.next().ok_or("it must name a program")?.into();
        let mut contestant = Contestant { program, ..Contestant::default() };
        for word in words {
            match word.split_once('=') {
                Some(("name", name)) => contestant.name = Some(name.to_owned()),
                Some(("dir", folder)) => contestant.folder = Some(folder.into()),
                Some((key, value)) if let Some(name) = key.strip_prefix("option.") => {
                    contestant.options.push((name.to_owned(), value.to_owned()));
                }
                _ => contestant.arguments.push(word),
            }
        }
        Ok(contestant)
    }
}

impl Contestant {
    /// A relative path starts here, or failing that in the engine's folder. A bare name is looked up
    /// as a shell would, and then here.
    fn located(&self) -> io::Result<PathBuf> {
        let nearby =
            [Path::new("."), self.working_folder()].map(|folder| folder.join(&self.program));
        let mut candidates = [&self.program].into_iter().chain(&nearby);
        // One that is there and cannot be run gets the system's own words.
        let found = candidates.find_map(|candidate| which::which(candidate).ok());
        path::absolute(found.as_ref().unwrap_or(&self.program))
    }

    fn working_folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }

    pub fn command(&self) -> io::Result<Command> {
        let folder = self.working_folder();
        folder.read_dir().map_err(naming(folder))?;
        let mut command = Command::new(self.located()?);
        command.args(&self.arguments).current_dir(folder);
        Ok(command)
    }

    /// As a shell would take it.
    pub fn command_line(&self) -> String {
        let quoted = |word: &str| shlex::try_quote(word).map_or(word.to_owned(), String::from);
        let program = self.located().unwrap_or_else(|_| self.program.clone());
        let words = [program.display().to_string()].into_iter().chain(self.arguments.clone());
        let line = words.map(|word| quoted(&word)).collect::<Vec<_>>().join(" ");
        match &self.folder {
            Some(folder) => format!("cd {} && {line}", quoted(&folder.display().to_string())),
            None => line,
        }
    }

    /// The program, and each file that an argument or an option names: a script, a network, a book.
    /// A log is left out, since it grows as the engine plays.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_log = |name: &str| name.to_lowercase().contains("log");
        let values = self.options.iter().filter(|(name, _)| !is_log(name)).map(|(_, value)| value);
        let arguments = self.arguments.iter().filter_map(|word| word.rsplit('=').next());
        let named = values.map(String::as_str).chain(arguments);
        let paths = named.map(|name| self.working_folder().join(name));
        self.located().into_iter().chain(paths).filter(|path| path.is_file()).collect()
    }
}

/// The CRC-32 of each file, by what it is to the match.
pub type Checksums = BTreeMap<String, u32>;

pub fn checksum(path: &Path) -> io::Result<u32> {
    let read = || {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), crc32fast::Hasher::new());
        while let chunk @ [_, ..] = file.fill_buf()? {
            hasher.update(chunk);
            let length = chunk.len();
            file.consume(length);
        }
        Ok(hasher.finalize())
    };
    read().map_err(naming(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_is_split_and_our_own_words_are_taken_out() {
        let text = "'my engine' --net=a.bin name=New dir=work \"option.Skill Level=3\" -q";
        let contestant: Contestant = text.parse().unwrap();
        assert_eq!(contestant.program, Path::new("my engine"));
        assert_eq!(contestant.arguments, ["--net=a.bin", "-q"]);
        assert_eq!(
            (contestant.name.unwrap(), contestant.folder.unwrap()),
            ("New".into(), "work".into())
        );
        assert_eq!(contestant.options, [("Skill Level".to_owned(), "3".to_owned())]);
        assert!("'open".parse::<Contestant>().is_err() && " ".parse::<Contestant>().is_err());
    }
}
