//! The flag of the commands that show or keep a file's names and comments.

use crate::notation::epd::Epd;
use crate::tools::files::{Encoding, LATIN_1_NOTICE};

#[derive(clap::Args)]
pub struct EncodingFlag {
    /// The encoding of the input, such as windows-1251 [default: UTF-8, or else Latin-1]
    #[arg(long = "encoding", value_name = "NAME")]
    pub named: Option<Encoding>,
}

pub fn warn_of_latin_1((line, epd): &(usize, Epd)) {
    if epd.begins_latin_1 {
        super::note(format_args!("warning: line {line}: {LATIN_1_NOTICE}"));
    }
}
