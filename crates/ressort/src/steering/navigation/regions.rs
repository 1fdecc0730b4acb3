//! Which open nodes of a chart are joined, so that "no way" costs no search.
//!
//! The nodes are taken as runs along the rows. Runs that touch across two rows are merged.

use std::ops::Range;

#[derive(Debug)]
pub(super) struct Regions {
    /// The runs of open nodes, in order.
    runs: Vec<Range<usize>>,
    /// For each, the first run of its region.
    firsts: Vec<usize>,
}

impl Regions {
    pub fn of(open: &[bool], width: usize) -> Self {
        let (mut runs, mut firsts) = (Vec::<Range<usize>>::new(), Vec::new());
        let (mut start, mut above) = (0, 0);
        for nodes in open.chunks(width).flat_map(|row| row.chunk_by(|a, b| a == b)) {
            let run = start..start + nodes.len();
            start = run.end;
            if !nodes[0] {
                continue;
            }
            while runs.get(above).is_some_and(|it| it.end + width <= run.start) {
                above += 1;
            }
            firsts.push(runs.len());
            for other in (above..runs.len()).take_while(|&it| runs[it].start + width < run.end) {
                let (a, b) = (first_of(&mut firsts, other), first_of(&mut firsts, runs.len()));
                firsts[a.max(b)] = a.min(b);
            }
            runs.push(run);
        }
        (0..runs.len()).for_each(|run| firsts[run] = firsts[firsts[run]]);
        Self { runs, firsts }
    }

    /// A number that the nodes of one region share; None for a node that is blocked.
    pub fn of_node(&self, index: usize) -> Option<usize> {
        let run = self.runs.partition_point(|run| run.end <= index);
        self.runs.get(run)?.contains(&index).then(|| self.firsts[run])
    }
}

fn first_of(firsts: &mut [usize], mut run: usize) -> usize {
    while firsts[run] != run {
        firsts[run] = firsts[firsts[run]];
        run = firsts[run];
    }
    run
}
