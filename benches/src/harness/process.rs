//! Both ends of a contender's process.
//!
//! The child says a line when it is set up. For each line that it then reads, it runs a round and
//! says the nanoseconds an item. When its input closes, it says its answer and ends.

use super::report::Row;
use super::{BYTES, Case, Clock, OURS, Result, Trial, Value, Workload};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

pub struct Contender {
    case: Case,
    child: Child,
    replies: BufReader<ChildStdout>,
    /// By lap.
    best: BTreeMap<usize, f64>,
}

impl Contender {
    /// Returns once the child is set up, so that no set-up runs beside a round.
    pub fn start(program: &Path, workload: &Workload, case: Case) -> Result<Self> {
        let mut child = Command::new(program)
            .args(["--serve", workload.name, &serde_json::to_string(&case)?])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|cause| format!("cannot start {program:?} ({cause}); use scripts/bench"))?;
        let replies = BufReader::new(child.stdout.take().expect("output is piped"));
        let mut contender = Self { case, child, replies, best: BTreeMap::new() };
        contender.reply()?;
        Ok(contender)
    }

    pub fn round(&mut self) -> Result<()> {
        writeln!(self.child.stdin.as_mut().expect("input is piped"))?;
        let (lap, time) = serde_json::from_str(&self.reply()?)?;
        self.best.entry(lap).and_modify(|best| *best = best.min(time)).or_insert(time);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Row> {
        drop(self.child.stdin.take());
        let mut answer: Value = serde_json::from_str(&self.reply()?)?;
        let bytes = answer.as_object_mut().and_then(|it| it.remove(BYTES)?.as_u64());
        self.child.wait()?;
        let nanoseconds = self.best.values().sum::<f64>() / self.best.len() as f64;
        Ok(Row { case: self.case, nanoseconds, bytes, answer })
    }

    fn reply(&mut self) -> Result<String> {
        let mut line = String::new();
        if self.replies.read_line(&mut line)? == 0 {
            let Case { contender, variant, .. } = &self.case;
            return Err(
                format!("{contender} stopped in {variant:?}: {}", self.child.wait()?).into()
            );
        }
        Ok(line)
    }
}

/// Acts as the child for `case`, which is JSON.
pub fn serve(workload: &Workload, case: &str) -> Result<()> {
    let case: Case = serde_json::from_str(case)?;
    let mut trial = set_up(workload, &case).ok_or("this build lacks that contender")?;
    let mut replies = std::io::stdout().lock();
    writeln!(replies, "ready")?;
    for request in std::io::stdin().lines() {
        request?;
        let mut clock =
            Clock { by_wall: case.threads > 1, spent: Duration::ZERO, items: 0, lap: 0 };
        trial.round(&mut clock);
        writeln!(
            replies,
            "[{}, {}]",
            clock.lap,
            clock.spent.as_nanos() as f64 / clock.items as f64
        )?;
    }
    Ok(writeln!(replies, "{}", trial.answer())?)
}

fn set_up(workload: &Workload, case: &Case) -> Option<Box<dyn Trial>> {
    #[cfg(feature = "ours")]
    if case.contender == OURS {
        return Some((workload.ours)(case));
    }
    #[cfg(feature = "peers")]
    if case.contender != OURS {
        return workload.peer.map(|start| start(case));
    }
    None
}
