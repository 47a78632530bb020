//! `caponier play`

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::Context;

use super::encoding::EncodingFlag;
use super::note;
use crate::tools::web::{self, Secret};

/// Play, keep, study and practise games in the browser
///
/// The page is served from this program, to this user only, until Ctrl-C. Every game is saved as
/// it changes, as a PGN file in the library.
#[derive(clap::Args)]
pub struct Arguments {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 8964)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Keep the games here, and not in this system's folder for data
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let library = self
            .library
            .or_else(|| Some(dirs::data_dir()?.join("caponier").join("library")))
            .context("this system names no folder for data; choose one with --library")?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).with_context(|| {
            format!("cannot listen on port {}; choose another with --port", self.port)
        })?;
        let (address, mut secret) = (format!("http://{}/", listener.local_addr()?), users_secret());
        writeln!(io::stdout(), "Play at {address}?token={}", secret.token())?;
        note(format_args!("The library is {}", library.display()));
        if !self.no_open
            && open::that_detached(format!("{address}?ticket={}", secret.new_ticket())).is_err()
        {
            note("No browser could be opened, so open that address yourself.");
        }
        Ok(web::serve(listener, library, self.encoding.named, secret)?)
    }
}

fn users_secret() -> Secret {
    let folder = dirs::data_local_dir()
        .ok_or_else(|| io::Error::other("this system names no folder for data"));
    folder
        .and_then(|folder| Secret::kept_in(&folder.join("caponier").join("secret")))
        .unwrap_or_else(|error| {
            note(format_args!("warning: the address is good for this run only: {error}"));
            Secret::fresh()
        })
}
