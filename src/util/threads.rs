//! The one way to start threads. A system that has no room for another gives an error, not a crash.

use std::io;
use std::thread::{Builder, JoinHandle};

use rayon_core::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::memory;

/// Every thread's stack. The deepest search needs about a third of it in an unoptimised build.
pub const STACK_BYTES: usize = 4 << 20;

pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    memory::ensure_address_space(STACK_BYTES)
        .and_then(|()| Builder::new().stack_size(STACK_BYTES).spawn(work))
        .map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot start another thread: {cause}"))
        })
}

/// Threads that sleep between one piece of work and the next. All are started here, so a refusal
/// comes at once and leaves nothing half done.
pub fn pool(size: usize) -> io::Result<ThreadPool> {
    let start = |thread: ThreadBuilder| spawn(|| thread.run()).map(drop);
    let builder = ThreadPoolBuilder::new().num_threads(size.max(1)).spawn_handler(start);
    #[cfg(windows)]
    let builder = builder
        .start_handler(move |number| super::windows::join_processor_group(number, size.max(1)));
    builder.build().map_err(io::Error::other)
}
