//! The trace: a CSV row for each named object at each step.

use anyhow::Result;
use ressort_scene::{Scene, Tracked};
use std::borrow::Cow;
use std::io::Write;

pub struct Trace<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Trace<'a> {
    pub fn new(file: &'a mut dyn Write) -> Result<Self> {
        let mut rows = csv::Writer::from_writer(file);
        rows.write_record(["step", "time", "name", "x", "y", "vx", "vy", "on_floor"])?;
        Ok(Self(rows))
    }

    pub fn write(&mut self, scene: &Scene) -> Result<()> {
        let step = scene.world().ticks();
        let time = step as f64 / scene.world().rate();
        for Tracked { name, position: at, velocity, on_floor, .. } in scene.tracked() {
            // Adding zero turns −0 into 0.
            let (name, velocity) = (as_text(name), velocity + 0.0);
            self.0.serialize((
                step,
                time,
                name,
                at.x,
                at.y,
                velocity.x,
                velocity.y,
                u8::from(on_floor),
            ))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}

/// A spreadsheet would run a name that begins like a formula; an apostrophe keeps it text.
fn as_text(name: &str) -> Cow<'_, str> {
    match name.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{name}").into(),
        false => name.into(),
    }
}
