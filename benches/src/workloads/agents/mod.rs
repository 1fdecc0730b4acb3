//! The workloads of flocks, crowds and navigation.

use crate::harness::Workload;

pub const ALL: &[Workload] = &[];
