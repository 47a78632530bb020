//! The program: which commands this build offers, and what happens with none.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::panic::resume_unwind;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

#[cfg(not(feature = "tools"))]
use crate::commands::perft;
#[cfg(all(feature = "tune", not(feature = "tools")))]
use crate::commands::spsa;
use crate::commands::{bench, genfens, note};
use crate::console::Console;
use crate::engine::{Engine, NAME};
use crate::eval::nnue::Network;
#[cfg(feature = "tools")]
use crate::tools;
#[cfg(feature = "tools")]
use crate::tools::commands::perft;
#[cfg(all(feature = "tune", feature = "tools"))]
use crate::tools::commands::spsa;
use crate::util::{cpu, threads};
use crate::{uci, xboard};

/// The help lists the commands by whom they are for. One that is named nowhere comes last.
const AUDIENCES: [(&str, &[&str]); 3] = [
    ("Play and study", &["play", "analyse", "review", "openings", "book"]),
    ("Test an engine", &["perft", "bench", "suite", "match", "genfens", "spsa"]),
    ("Train", &["learn", "datagen", "data", "train", "yardstick", "wdl", "tune", "imitate"]),
];

/// A strong chess engine that can be read.
///
/// With no command it speaks UCI or the XBoard protocol, as chess GUIs expect. Type `help` there to see what it takes.
#[derive(Parser)]
#[command(name = "caponier")]
struct Cli {
    /// Print the version, the built-in network and the instruction set in use
    #[arg(short = 'V', long)]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Perft(perft::Arguments),
    Bench(bench::Arguments),
    Genfens(genfens::Arguments),
    #[cfg(feature = "tune")]
    Spsa(spsa::Arguments),
    #[cfg(feature = "tools")]
    #[command(flatten)]
    Tool(tools::commands::Command),
    /// Print a script that makes a shell complete commands and flags
    #[cfg(feature = "tools")]
    #[command(after_help = "Example:\n  source <(caponier completions bash)")]
    Completions {
        /// The shell that the script is for
        shell: clap_complete::Shell,
    },
}

impl Cli {
    fn run(self) -> anyhow::Result<()> {
        match self.command {
            _ if self.version => print_version(),
            None => Ok(talk_to_gui()?),
            Some(Command::Perft(arguments)) => arguments.run(),
            Some(Command::Bench(arguments)) => arguments.run(),
            Some(Command::Genfens(arguments)) => arguments.run(),
            #[cfg(feature = "tune")]
            Some(Command::Spsa(arguments)) => arguments.run(),
            #[cfg(feature = "tools")]
            Some(Command::Tool(command)) => command.run(),
            #[cfg(feature = "tools")]
            Some(Command::Completions { shell }) => {
                // The generator panics if its output fails, which a vector cannot do.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "caponier", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

/// Talks on standard input and output until `quit` or the end of the input. The first command
/// chooses the protocol.
fn talk_to_gui() -> io::Result<()> {
    let engine = Engine::new()?;
    let console = Console::new(engine.log.clone());
    // GUIs expect silence until they have spoken.
    if io::stdin().is_terminal() {
        console.send(format_args!("{NAME}. Type help for the commands."));
    }
    let mut input = console.input().skip_while(|line| line.text.trim().is_empty()).peekable();
    if input.peek().is_some_and(|line| line.text.trim() == "xboard") {
        xboard::serve(engine, &console, input)
    } else {
        uci::serve(engine, &console, input)
    }
}

/// `clap` has only one heading for all commands, so their list is written here.
fn with_grouped_help(program: clap::Command) -> clap::Command {
    let names = program.get_subcommands().map(clap::Command::get_name);
    let others: Vec<&str> =
        names.filter(|name| !AUDIENCES.iter().any(|(_, listed)| listed.contains(name))).collect();
    let (styles, mut list) = (program.get_styles(), String::new());
    let (header, literal) = (styles.get_header(), styles.get_literal());
    for (audience, names) in AUDIENCES.into_iter().chain([("Other", &others[..])]) {
        let offered = names.iter().filter_map(|name| program.find_subcommand(name));
        for (number, command) in offered.enumerate() {
            if number == 0 {
                let _ = write!(list, "\n{header}{audience}:{header:#}\n");
            }
            let (name, about) = (command.get_name(), command.get_about().cloned());
            let _ = writeln!(list, "  {literal}{name:<13}{literal:#}{}", about.unwrap_or_default());
        }
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n{list}\n{header}Options:{header:#}\n{{options}}"
    );
    program.help_template(template)
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let matches = with_grouped_help(Cli::command()).get_matches_from(process_arguments());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // The size of the main thread's stack is the system's choice, and Windows gives too little.
    let result = threads::spawn(|| cli.run())
        .map_err(anyhow::Error::from)
        .and_then(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
    match result {
        Err(error) if !is_closed_output(&error) => {
            note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// OpenBench passes `genfens` and its request as one argument, which is split here.
fn process_arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if let Some(request) =
        arguments.get(1).and_then(|first| first.to_str()?.strip_prefix("genfens "))
    {
        let parts = ["genfens", request].map(OsString::from);
        arguments.splice(1..2, parts);
    }
    arguments
}

fn print_version() -> anyhow::Result<()> {
    let (version, network) = (env!("CARGO_PKG_VERSION"), Network::embedded_identity()?);
    let instructions = cpu::instruction_set();
    Ok(writeln!(
        io::stdout(),
        "caponier {version}\nNetwork: {network}\nInstructions: {instructions}"
    )?)
}

/// Whoever was reading standard output, such as `head`, has seen enough, and no file is owed. The
/// errors of any other output carry its name, and so have no code of the system's.
fn is_closed_output(error: &anyhow::Error) -> bool {
    let is_closed = |error: &io::Error| {
        error.kind() == io::ErrorKind::BrokenPipe && error.raw_os_error().is_some()
    };
    #[cfg(feature = "tools")]
    if tools::files::has_abandoned_file() {
        return false;
    }
    error.downcast_ref().is_some_and(is_closed)
}
