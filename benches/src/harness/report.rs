//! The figures of a workload, as a table or as JSON.

use super::{Case, Goal, OURS, Value, Verdict, Workload, json};
use std::fmt;

pub struct Report {
    pub workload: &'static Workload,
    pub seed: u64,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    /// Ressort at the main size on one thread comes first.
    pub rows: Vec<Row>,
    pub verdict: Verdict,
}

pub struct Row {
    pub case: Case,
    /// For an item, in the best round.
    pub nanoseconds: f64,
    pub bytes: Option<u64>,
    pub answer: Value,
}

impl Row {
    pub fn is_ours(&self) -> bool {
        self.case.contender == OURS
    }
}

impl Variant {
    /// The fastest peer, and its time over ours.
    fn ratio(&self) -> Option<(&str, f64)> {
        let peers = self.rows.iter().filter(|row| !row.is_ours());
        peers.map(|row| (&*row.case.contender, self.over_main(row))).min_by(by_figure)
    }

    /// The most that the cost of an item rises from one size to a larger.
    fn growth(&self) -> Option<f64> {
        let sized = || self.rows.iter().filter(|row| row.is_ours() && row.case.threads == 1);
        let rises = sized().flat_map(|small| {
            let larger = sized().filter(|large| large.case.size > small.case.size);
            larger.map(|large| large.nanoseconds / small.nanoseconds)
        });
        rises.reduce(f64::max)
    }

    fn two_thread_gain(&self) -> Option<f64> {
        self.rows.iter().find(|row| row.case.threads == 2).map(|row| 1.0 / self.over_main(row))
    }

    fn over_main(&self, row: &Row) -> f64 {
        row.nanoseconds / self.rows[0].nanoseconds
    }

    fn quality(&self) -> String {
        self.verdict.clone().unwrap_or_else(|fault| format!("WRONG: {fault}"))
    }

    fn json(&self) -> Value {
        let times = self.rows.iter().map(|Row { case, nanoseconds, bytes, .. }| {
            json!({
                "contender": case.contender, "size": case.size, "threads": case.threads,
                "ns": rounded(*nanoseconds), "bytes": bytes,
            })
        });
        json!({
            "variant": self.rows[0].case.variant,
            "ratio": self.ratio().map(|(_, ratio)| rounded(ratio)),
            "growth": self.growth().map(rounded),
            "two_threads": self.two_thread_gain().map(rounded),
            "quality": self.quality(),
            "times": times.collect::<Vec<_>>(),
        })
    }
}

impl Report {
    pub fn is_right(&self) -> bool {
        self.variants.iter().all(|variant| variant.verdict.is_ok())
    }

    /// A time counts only with right answers, so a wrong one leaves no ratio.
    fn worst_ratio(&self) -> Option<(&str, f64)> {
        self.variants
            .iter()
            .filter_map(Variant::ratio)
            .min_by(by_figure)
            .filter(|_| self.is_right())
    }

    fn worst_growth(&self) -> Option<f64> {
        self.variants.iter().filter_map(Variant::growth).reduce(f64::max)
    }

    /// The outcome in words, and whether it meets the goal, if that was measured.
    fn outcome(&self) -> Option<(String, bool)> {
        match self.workload.goal {
            _ if !self.is_right() => Some(("the answers are wrong".into(), false)),
            Goal::Faster(goal) => self.worst_ratio().map(|(peer, ratio)| {
                (format!("{ratio:.2}× the speed of {peer}; the goal is {goal}×"), ratio >= goal)
            }),
            Goal::GrowthWithin(goal) => self.worst_growth().map(|growth| {
                (format!("cost grows {growth:.2}× with size; the limit is {goal}×"), growth <= goal)
            }),
        }
    }

    pub fn json(&self) -> Value {
        json!({
            "workload": self.workload.name,
            "peer": self.worst_ratio().map(|(peer, _)| peer),
            "ratio": self.worst_ratio().map(|(_, ratio)| rounded(ratio)),
            "growth": self.worst_growth().map(rounded),
            "goal_met": self.outcome().map(|(_, met)| met),
            "answers_right": self.is_right(),
            "seed": self.seed,
            "item": self.workload.item,
            "variants": self.variants.iter().map(Variant::json).collect::<Vec<_>>(),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Workload { name, about, item, .. } = self.workload;
        writeln!(f, "{name}: {about} (seed {})", self.seed)?;
        let time = format!("ns/{item}");
        writeln!(f, "{:32}{:>9}{:>9}{time:>14}{:>10}", "", "size", "threads", "relative")?;
        for variant in &self.variants {
            writeln!(f, "  {}: {}", variant.rows[0].case.variant, variant.quality())?;
            for row in &variant.rows {
                let Case { contender, size, threads, .. } = &row.case;
                let (time, relative) = (row.nanoseconds, variant.over_main(row));
                write!(f, "    {contender:28}{size:9}{threads:9}{time:14.1}{relative:9.2}×")?;
                row.bytes.iter().try_for_each(|bytes| write!(f, "{bytes:7} bytes a particle"))?;
                writeln!(f)?;
            }
        }
        match self.outcome() {
            Some((words, true)) => writeln!(f, "  met: {words}"),
            Some((words, false)) => writeln!(f, "  MISSED: {words}"),
            None => Ok(()),
        }
    }
}

fn by_figure(a: &(&str, f64), b: &(&str, f64)) -> std::cmp::Ordering {
    a.1.total_cmp(&b.1)
}

fn rounded(figure: f64) -> f64 {
    (figure * 1000.0).round() / 1000.0
}
