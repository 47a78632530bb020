//! Every user of a machine can reach its loopback, so the server answers only a page that knows its secret.
//!
//! The page keeps the secret in its own storage and sends it as a header. A cookie would go to every
//! other port of the machine too.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use constant_time_eq::constant_time_eq;
use rand::distr::{Alphanumeric, SampleString};

use crate::tools::files::naming;

const LENGTH: usize = 32;

pub struct Secret {
    lasting: String,
    /// Other users can read a command line, so the browser is started with this, which is good once.
    ticket: Mutex<Option<String>>,
}

fn random_word() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), LENGTH)
}

impl Secret {
    /// For this run alone.
    pub fn fresh() -> Secret {
        Secret { lasting: random_word(), ticket: Mutex::default() }
    }

    /// The one in this file, which only its owner can read. It is made at the first need, and makes a
    /// bookmark and an open page outlast the server.
    pub fn kept_in(path: &Path) -> io::Result<Secret> {
        let read = || {
            fs::read_to_string(path).ok().filter(|text| {
                text.len() == LENGTH && text.chars().all(|letter| letter.is_ascii_alphanumeric())
            })
        };
        let make = || {
            let (folder, word) = (path.parent().unwrap_or(path), random_word());
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(word.as_bytes())?;
            file.persist(path)?;
            Ok(word)
        };
        let lasting = read().map_or_else(make, Ok).map_err(naming(path))?;
        Ok(Secret { lasting, ticket: Mutex::default() })
    }

    pub fn token(&self) -> &str {
        &self.lasting
    }

    pub fn new_ticket(&mut self) -> String {
        let ticket = random_word();
        self.ticket = Mutex::new(Some(ticket.clone()));
        ticket
    }

    pub fn is(&self, guess: &str) -> bool {
        constant_time_eq(self.lasting.as_bytes(), guess.as_bytes())
    }

    /// The secret, for the first who shows the ticket.
    pub fn redeem(&self, shown: &str) -> Option<&str> {
        let is_right = |ticket: &mut String| constant_time_eq(ticket.as_bytes(), shown.as_bytes());
        self.ticket.lock().ok()?.take_if(is_right).map(|_| self.token())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_lasts_and_a_ticket_is_good_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new").join("secret");
        let mut secret = Secret::kept_in(&path).unwrap();
        assert!(
            Secret::kept_in(&path).unwrap().is(secret.token())
                && !Secret::fresh().is(secret.token())
        );
        let ticket = secret.new_ticket();
        assert_eq!(
            ["wrong", &ticket, &ticket].map(|shown| secret.redeem(shown).is_some()),
            [false, true, false]
        );
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o077, 0);
    }
}
