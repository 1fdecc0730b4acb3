//! The workloads of mutual gravity.

use crate::harness::Workload;

pub const ALL: &[Workload] = &[];
