//! Spreads work over threads, keeps its order, and holds only a few items at a time.

use std::collections::VecDeque;
use std::io;
use std::sync::{Mutex, mpsc};

use crate::util::threads;

/// How many items may wait for each worker.
const BACKLOG: usize = 4;

/// Runs `work` on each item with one of `workers`, and hands the results to `deliver` in order.
pub fn map_in_order<W: Send, T: Send, R: Send, E: From<io::Error>>(
    workers: Vec<W>,
    items: impl Iterator<Item = T>,
    work: impl Fn(&mut W, T) -> R + Sync,
    mut deliver: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (limit, (jobs, queue)) = (BACKLOG * workers.len(), mpsc::channel::<(T, mpsc::Sender<R>)>());
    let queue = Mutex::new(queue);
    let next_job = || queue.lock().ok()?.recv().ok();
    threads::pool(workers.len())?.in_place_scope(|scope| {
        // Leaving this closure closes the channels, and that ends the workers.
        let (jobs, mut pending) = (jobs, VecDeque::new());
        for mut worker in workers {
            let work = &work;
            scope.spawn(move |_| {
                std::iter::from_fn(next_job)
                    .all(|(item, answer)| answer.send(work(&mut worker, item)).is_ok());
            });
        }
        let mut deliver_down_to = |pending: &mut VecDeque<mpsc::Receiver<R>>, length: usize| {
            let due = pending.len().saturating_sub(length);
            pending
                .drain(..due)
                .try_for_each(|answer| deliver(answer.recv().expect("a worker answers every job")))
        };
        for item in items {
            let (answer, result) = mpsc::channel();
            jobs.send((item, answer)).expect("the queue outlives the jobs");
            pending.push_back(result);
            deliver_down_to(&mut pending, limit)?;
        }
        deliver_down_to(&mut pending, 0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_an_error_stops_an_endless_source() {
        let mut seen = Vec::new();
        let outcome = map_in_order(
            vec![(); 3],
            0..,
            |(), number: u64| number * number,
            |square| {
                seen.push(square);
                if seen.len() < 50 { Ok(()) } else { Err(io::Error::other("enough")) }
            },
        );
        assert_eq!(
            (outcome.unwrap_err().to_string(), seen),
            ("enough".to_owned(), (0..50).map(|number| number * number).collect())
        );
    }
}
