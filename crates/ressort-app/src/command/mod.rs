//! The `ressort` command. `docs/command-line.md` is the manual.

mod canvas;
mod film;
mod inspect;
mod level_flags;
mod output;
mod play;
mod progress;
mod render;
mod run;
mod source;
mod summary;
mod trace;

use anyhow::Result;
use clap::{Parser, Subcommand};
use ressort_scene::Scene;
use source::Source;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

/// Plays, runs and draws scenes and levels of the ressort 2D physics engine.
///
/// With no command, opens the playground on the first built-in scene.
#[derive(Parser)]
#[command(name = "ressort", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

/// A command is a variant here, and a module with its arguments and its work.
#[derive(Subcommand)]
enum Command {
    /// List the built-in scenes
    List,
    /// Open a scene or a level in the playground; with no display, run it
    Play(Source),
    /// Run a scene or a level, and report how it ended
    Run(run::Run),
    /// Draw a scene or a level as a PNG or an animated GIF
    Render(render::Render),
    /// Say what collides in a level, and which rule decided each layer
    Inspect(inspect::Inspect),
}

impl Command {
    fn execute(self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::List => list(out),
            Self::Play(source) => play::play(source, out),
            Self::Run(run) => run.execute(out),
            Self::Render(render) => render.execute(out),
            Self::Inspect(inspect) => inspect.execute(out),
        }
    }
}

fn list(out: &mut impl Write) -> Result<()> {
    let width = Scene::built_in_names().map(str::len).max().unwrap_or(0);
    for about in Scene::gallery() {
        writeln!(out, "{:width$}  {}", about.name, about.description)?;
    }
    Ok(())
}

/// Prints one line on standard error. If even that is closed there is nobody left to tell.
fn complain(message: &str) {
    _ = writeln!(io::stderr(), "ressort: {}", message.replace(char::is_control, " "));
}

fn warn(source: &Path, warnings: &[String]) {
    for warning in warnings {
        complain(&format!("warning: {}: {warning}", source.display()));
    }
}

/// Clap's message on one line, without the usage that follows it.
fn usage_error(error: &clap::Error) -> String {
    let text = error.to_string();
    let ends = |line: &&str| line.starts_with("Usage:") || line.starts_with("For more");
    let lines = text.lines().take_while(|line| !ends(line)).map(str::trim);
    let message = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    format!("{} (see --help)", message.trim_start_matches("error: ").replace(" tip: ", "; "))
}

/// Does what the command line says.
pub fn main() -> ExitCode {
    let command = match Arguments::try_parse() {
        Ok(arguments) => arguments.command.unwrap_or_else(|| Command::Play(Source::first_scene())),
        Err(error) if error.use_stderr() => {
            complain(&usage_error(&error));
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match command.execute(&mut io::stdout().lock()) {
        // A reader such as `head` has had all that it wants.
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            // Every other error of input or output has been given the name of its file.
            let is_of_output = error.chain().len() == 1 && error.is::<io::Error>();
            complain(&format!("{}{error:#}", if is_of_output { "standard output: " } else { "" }));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
