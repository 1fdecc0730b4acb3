//! Steering.

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Agents {}
