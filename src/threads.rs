//! The one way to start a thread. A system that has no room for another gives an error, not a crash.

use std::io;
use std::panic::resume_unwind;
use std::sync::{Mutex, mpsc};
use std::thread::{self, Builder, JoinHandle, Scope, ScopedJoinHandle};

use rayon_core::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::memory;

/// Every thread's stack. The deepest search needs about a third of it in an unoptimised build.
pub const STACK_BYTES: usize = 4 << 20;

fn builder() -> io::Result<Builder> {
    memory::ensure_address_space(STACK_BYTES).map_err(refusal)?;
    Ok(Builder::new().stack_size(STACK_BYTES))
}

fn refusal(cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot start another thread: {cause}"))
}

pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    builder()?.spawn(work).map_err(refusal)
}

pub fn spawn_scoped<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    builder()?.spawn_scoped(scope, work).map_err(refusal)
}

/// Works on all the items at once, the first on the calling thread. No work begins until every
/// thread has started, so a refusal comes at once and leaves nothing half done.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> io::Result<Vec<R>> {
    let (mut items, all_started) = (items.into_iter(), std::sync::OnceLock::new());
    let (own, work, all_started) = (items.next(), &work, &all_started);
    thread::scope(|scope| {
        let start =
            |item| spawn_scoped(scope, move || bool::then(*all_started.wait(), || work(item)));
        let helpers: io::Result<Vec<_>> = items.map(start).collect();
        all_started.get_or_init(|| helpers.is_ok());
        let others = helpers?
            .into_iter()
            .filter_map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        Ok(own.map(work).into_iter().chain(others).collect())
    })
}

/// Finds out now, and not in the middle of the work, whether this many more threads can run at once.
pub fn rehearse(count: usize) -> io::Result<()> {
    map(0..=count, drop).map(drop)
}

/// Threads that sleep between one piece of work and the next.
pub struct Pool(Option<ThreadPool>);

impl Pool {
    pub fn new(size: usize) -> io::Result<Pool> {
        let start = |thread: ThreadBuilder| spawn(|| thread.run()).map(drop);
        let build = || ThreadPoolBuilder::new().num_threads(size).spawn_handler(start).build();
        Ok(Pool((size > 0).then(build).transpose().map_err(io::Error::other)?))
    }

    /// Gives each item to a thread of the pool, while the calling thread does its `own` work.
    pub fn beside<T: Send, R: Send, Own>(
        &self,
        items: &mut [T],
        work: impl Fn(&mut T) -> R + Sync,
        own: impl FnOnce() -> Own,
    ) -> (Own, Vec<R>) {
        let Some(pool) = self.0.as_ref().filter(|_| !items.is_empty()) else {
            return (own(), Vec::new());
        };
        let (waiting, (sender, results)) = (Mutex::new(items.iter_mut()), mpsc::channel());
        let next = || waiting.lock().ok()?.next();
        let own_result = pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| drop(next().map(|item| sender.send(work(item)))));
            own()
        });
        (own_result, results.try_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    #[test]
    fn all_items_are_worked_on_at_once_and_come_back_in_order() {
        let meeting = Barrier::new(4);
        let squares = super::map(1..=4, |number| {
            meeting.wait();
            number * number
        });
        assert_eq!(squares.unwrap(), [1, 4, 9, 16]);
    }

    #[test]
    fn a_pool_works_beside_its_caller_with_the_same_threads_each_time() {
        let (pool, meeting) = (super::Pool::new(2).unwrap(), Barrier::new(3));
        let meet = || (meeting.wait(), std::thread::current().id()).1;
        let [first, second] = [(); 2].map(|()| pool.beside(&mut [(); 2], |()| meet(), meet).1);
        assert!(first.len() == 2 && second.iter().all(|thread| first.contains(thread)));
    }
}
