//! The sections of a scene file for links and soft bodies.

use super::{Reader, Table};
use crate::scene::error::Result;

pub(super) const BUILT_IN: &[(&str, &str)] = built_in![];

pub(super) struct Sections {}

impl Sections {
    pub fn take(_root: &mut Table) -> Result<Self> {
        Ok(Self {})
    }

    pub fn read(self, _reader: &mut Reader) -> Result<()> {
        Ok(())
    }
}
