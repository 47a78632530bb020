//! Ctrl-C, a request to terminate, and the closing of the terminal.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::tools::files;

/// What shells give for a program that Ctrl-C ended.
pub const STATUS: i32 = 130;

/// A process has one such action, which runs on a thread of its own.
pub fn on_interrupt(action: impl FnMut() + Send + 'static) -> io::Result<()> {
    #[cfg(unix)]
    let is_under_nohup = ignore_hangup();
    ctrlc::set_handler(action).map_err(io::Error::other)?;
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hangup();
    }
    Ok(())
}

/// Returns whether it was ignored already.
#[cfg(unix)]
#[expect(unsafe_code)]
fn ignore_hangup() -> bool {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

/// A flag that an interruption raises, for a command that winds down by itself.
pub fn flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = flag.clone();
    on_interrupt(move || raised.store(true, Relaxed)).map(|()| flag)
}

/// From now on an interruption removes the unfinished outputs, and ends the program.
pub fn exit_cleanly() -> io::Result<()> {
    on_interrupt(|| {
        let _no_more_files = files::discard_partial_files();
        std::process::exit(STATUS)
    })
}
