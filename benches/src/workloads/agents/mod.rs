//! The workloads of flocks, crowds and navigation.

mod crowd;
mod flock;
mod flow_field;

use crate::harness::Workload;

pub const ALL: &[Workload] =
    &[flock::WORKLOAD, crowd::WORKLOAD, crowd::DENSE, flow_field::WORKLOAD];
