//! Ctrl-C, and a request to terminate.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::{files, threads};

const GLANCE: Duration = Duration::from_millis(20);
/// What shells give for a program that Ctrl-C ended.
const STATUS: i32 = 130;

/// A flag that an interruption raises, for a command that winds down by itself.
pub fn flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag)
}

/// From now on an interruption removes the unfinished outputs, and ends the program.
pub fn exit_cleanly() -> io::Result<()> {
    let is_interrupted = flag()?;
    let watch = move || {
        while !is_interrupted.load(Relaxed) {
            std::thread::sleep(GLANCE);
        }
        let _no_more_drafts = files::discard_drafts();
        std::process::exit(STATUS)
    };
    threads::spawn::<()>(watch).map(drop)
}
