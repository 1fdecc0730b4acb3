//! Force fields.

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Fields {}
