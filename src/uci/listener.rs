//! The thread that reads commands, so that the GUI is heard while the engine is busy.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::command::Command;
use crate::console::Console;
use crate::engine::Signals;
use crate::util::files::TextLine;

/// Scripts send `perft` and `quit` together and expect the count, so it gets this long to finish.
const PERFT_GRACE: Duration = Duration::from_secs(2);

/// Goes with a command to the driver, and lets the listener reach it while it waits or runs.
#[derive(Default)]
pub struct Ticket {
    pub signals: Signals,
    is_answered: AtomicBool,
}

impl Ticket {
    /// To be called before the answer is sent, since the GUI may react to it at once.
    pub fn close(&self) {
        self.is_answered.store(true, SeqCst);
    }

    fn is_spent(&self) -> bool {
        self.is_answered.load(SeqCst) || self.signals.is_stopped()
    }
}

pub type Order = (Command, Arc<Ticket>);

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Search,
    EndlessSearch,
    Perft,
}

pub struct Listener {
    console: Console,
    driver: mpsc::Sender<Order>,
    /// The long tasks that are running or waiting, and have not been stopped.
    tasks: VecDeque<(Task, Arc<Ticket>)>,
}

impl Listener {
    pub fn new(console: Console, driver: mpsc::Sender<Order>) -> Listener {
        Listener { console, driver, tasks: VecDeque::new() }
    }

    pub fn run(mut self, input: impl Iterator<Item = TextLine>) {
        for line in input {
            // Tasks end in the order that they came in.
            while self.tasks.pop_front_if(|(_, ticket)| ticket.is_spent()).is_some() {}
            match Command::parse(&line) {
                Command::Stop => self.stop(|_, _| true),
                Command::PonderHit => {
                    self.tasks.iter().for_each(|(_, ticket)| ticket.signals.ponder_hit())
                }
                Command::IsReady if self.is_searching() => self.console.send("readyok"),
                Command::Quit => return self.quit(),
                command => self.pass_on(command),
            }
        }
        // With the input closed, a search that waits to be told would wait for ever.
        self.stop(|task, signals| task == Task::EndlessSearch || signals.is_pondering());
    }

    fn is_searching(&self) -> bool {
        self.tasks.iter().any(|&(task, _)| task != Task::Perft)
    }

    fn stop(&self, applies: impl Fn(Task, &Signals) -> bool) {
        for (task, ticket) in &self.tasks {
            if applies(*task, &ticket.signals) {
                ticket.signals.stop();
            }
        }
    }

    fn quit(mut self) {
        self.stop(|task, _| task != Task::Perft);
        self.pass_on(Command::Quit);
        thread::sleep(PERFT_GRACE);
        self.stop(|_, _| true);
    }

    fn pass_on(&mut self, command: Command) {
        let (task, signals) = match &command {
            Command::Go(go) => (
                Some(if go.is_infinite() { Task::EndlessSearch } else { Task::Search }),
                if go.ponder { Signals::pondering() } else { Signals::default() },
            ),
            Command::Perft(_) => (Some(Task::Perft), Signals::default()),
            _ => (None, Signals::default()),
        };
        let ticket = Arc::new(Ticket { signals, ..Ticket::default() });
        self.tasks.extend(task.map(|task| (task, ticket.clone())));
        // This fails only when the driver has ended, and then so does the process.
        let _ = self.driver.send((command, ticket));
    }
}
