//! Animated GIFs.
//!
//! A frame covers only the box of the pixels that changed, in a palette of their commonest colours.
//! Flat colours thus stay exact and never flicker, as they do under a quantiser made for photographs.

use super::canvas::Canvas;
use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use ressort::UVec2;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::Write;

type Pixel = [u8; 4];

/// The index of a pixel that is as it was.
const UNCHANGED: u8 = 0;

pub struct Film<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    frame_seconds: f64,
    frames: u32,
    shown: Vec<Pixel>,
}

impl<'a> Film<'a> {
    pub fn new(file: &'a mut dyn Write, size: UVec2, frame_seconds: f64) -> Result<Self> {
        let mut encoder = Encoder::new(file, size.x.try_into()?, size.y.try_into()?, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        // Transparent, so that it differs from all of the first frame.
        let shown = vec![[0; 4]; size.element_product() as usize];
        Ok(Self { encoder, frame_seconds, frames: 0, shown })
    }

    pub fn add(&mut self, canvas: &Canvas) -> Result<()> {
        let (pixels, size) = (canvas.pixels(), canvas.size());
        let changed: Vec<_> =
            (0..pixels.len()).filter(|&at| pixels[at] != self.shown[at]).collect();
        let runs = || changed.chunk_by(|&a, &b| pixels[a] == pixels[b]);
        let (palette, indices) = palette_for(runs().map(|run| (pixels[run[0]], run.len())));
        let place = |&at: &usize| UVec2::new(at as u32 % size.x, at as u32 / size.x);
        let corner = changed.iter().map(place).reduce(UVec2::min).unwrap_or_default();
        let part = changed.iter().map(place).fold(corner, UVec2::max) - corner + 1;
        let mut buffer = vec![UNCHANGED; part.element_product() as usize];
        for run in runs() {
            let index = indices[&pixels[run[0]]];
            for at in run.iter().map(|at| place(at) - corner) {
                buffer[(at.y * part.x + at.x) as usize] = index;
            }
        }
        self.shown.copy_from_slice(pixels);

        // Delays are in hundredths of a second; rounding the clock keeps the film in time.
        let clock = |frames: u32| (f64::from(frames) * self.frame_seconds * 100.0).round();
        let delay = (clock(self.frames + 1) - clock(self.frames)) as u16;
        self.frames += 1;
        Ok(self.encoder.write_frame(&Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: corner.x.try_into()?,
            top: corner.y.try_into()?,
            width: part.x.try_into()?,
            height: part.y.try_into()?,
            palette: Some(palette),
            buffer: buffer.into(),
            ..Frame::default()
        })?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner().map(drop)?)
    }
}

/// A palette of the commonest colours, after one entry for [`UNCHANGED`], and the index of the
/// nearest entry to each colour.
fn palette_for(runs: impl Iterator<Item = (Pixel, usize)>) -> (Vec<u8>, HashMap<Pixel, u8>) {
    let mut counts: HashMap<Pixel, usize> = HashMap::new();
    runs.for_each(|(color, length)| *counts.entry(color).or_default() += length);
    let mut colors: Vec<_> = counts.into_iter().collect();
    colors.sort_unstable_by_key(|&(color, count)| (Reverse(count), color));
    let chosen = || (1..=u8::MAX).zip(colors.iter().map(|&(color, _)| color));
    let nearest = |color: Pixel| {
        let distance = |other: Pixel| -> u32 {
            color.iter().zip(other).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        chosen().min_by_key(|&(_, other)| distance(other)).map_or(UNCHANGED, |(index, _)| index)
    };
    let entries = chosen().flat_map(|(_, [red, green, blue, _])| [red, green, blue]);
    let indices = colors.iter().map(|&(color, _)| (color, nearest(color)));
    ([0; 3].into_iter().chain(entries).collect(), indices.collect())
}
