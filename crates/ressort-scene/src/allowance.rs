//! A count of one resource, so that a file is refused before the memory is taken.

use crate::error::{Result, refuse};

pub(crate) struct Allowance {
    used: u64,
    most: u64,
    unit: &'static str,
}

impl Allowance {
    pub fn new(most: u64, unit: &'static str) -> Self {
        Self { used: 0, most, unit }
    }

    pub fn spend(&mut self, amount: u64) -> Result<()> {
        self.used = self.used.saturating_add(amount);
        if self.used > self.most {
            refuse!("it is past the limit of {} {}", self.most, self.unit);
        }
        Ok(())
    }
}
