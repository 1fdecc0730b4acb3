//! Times ressort against its peers. Run it through `scripts/bench`.
//!
//! `workloads` has a file for each job to time, and `harness` does the timing and the printing.

// A build with one side alone leaves the other side's helpers unused.
#![cfg_attr(not(all(feature = "ours", feature = "peers")), allow(dead_code, unused_imports))]

mod harness;
mod workloads;

use harness::{Result, Settings, Workload};
use lexopt::prelude::*;
use std::process::ExitCode;

const USAGE: &str = "\
Usage: scripts/bench [WORKLOAD...] [OPTIONS]

  --json     one line of JSON a workload
  --seed N   changes the input (default 1)
  --quick    only the main size, on one thread

Workloads (all, if none is named):";

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("bench: {error}");
            ExitCode::from(2)
        }
    }
}

/// False if the answers of any workload were wrong.
fn run() -> Result<bool> {
    let mut settings = Settings { seed: 1, quick: false, peers: Default::default() };
    let (mut chosen, mut json) = (Vec::new(), false);
    let mut arguments = lexopt::Parser::from_env();
    while let Some(argument) = arguments.next()? {
        match argument {
            Value(name) => chosen.push(named(&name.string()?)?),
            Long("json") => json = true,
            Long("seed") => settings.seed = arguments.value()?.parse()?,
            Long("quick") => settings.quick = true,
            Long("peers") => settings.peers = arguments.value()?.into(),
            Long("serve") => {
                let workload = named(&arguments.value()?.string()?)?;
                return harness::serve(workload, &arguments.value()?.string()?).map(|()| true);
            }
            Long("help") | Short('h') => {
                println!("{USAGE}");
                workloads::all().for_each(|it| println!("  {:<15}{}", it.name, it.about));
                println!(
                    "  python-move, python-read   the Python package against pygame-ce and pymunk"
                );
                return Ok(true);
            }
            _ => return Err(argument.unexpected().into()),
        }
    }
    if chosen.is_empty() {
        chosen.extend(workloads::all());
    }

    let mut all_right = true;
    for workload in chosen {
        let report = harness::measure(workload, &settings)?;
        println!("{}", if json { report.json().to_string() } else { report.to_string() });
        all_right &= report.is_right();
    }
    Ok(all_right)
}

fn named(name: &str) -> Result<&'static Workload> {
    let found = workloads::all().find(|workload| workload.name == name);
    found.ok_or_else(|| format!("no workload is named {name:?}; --help lists them").into())
}
