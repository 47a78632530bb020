//! `caponier play`

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

use anyhow::Context;

use super::note;
use crate::web;

/// Play and analyse in the browser
///
/// The page is served from this program, to this machine only, until Ctrl-C.
#[derive(clap::Args)]
pub struct Arguments {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 8964)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).with_context(|| {
            format!("cannot listen on port {}; choose another with --port", self.port)
        })?;
        let address = format!("http://{}/", listener.local_addr()?);
        writeln!(io::stdout(), "Play at {address}")?;
        if !self.no_open && open::that_detached(&address).is_err() {
            note("No browser could be opened, so open that address yourself.");
        }
        Ok(web::serve(listener)?)
    }
}
