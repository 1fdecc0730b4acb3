//! The workloads of contacts, links and soft bodies.

use crate::harness::Workload;

pub const ALL: &[Workload] = &[];
