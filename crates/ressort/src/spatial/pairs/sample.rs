//! Learns where boxes lie from a few of them, and lays a ruler of equal slots over that.

use crate::geometry::Rect;

/// Equal slots along an axis. A greater coordinate never gets a lesser slot, whatever the range.
#[derive(Clone, Copy, Default)]
pub(super) struct Ruler {
    axis: usize,
    start: f32,
    scale: f32,
    last: f32,
}

impl Ruler {
    /// The most slots that a ruler can tell apart.
    pub const MOST_SLOTS: usize = 1 << 22;

    pub fn axis(&self) -> usize {
        self.axis
    }

    /// The first and last slot of a box.
    #[inline(always)]
    pub fn span(&self, rect: &Rect) -> [u32; 2] {
        let (min, max) = (rect.min, rect.max());
        let (start, end) = if self.axis == 0 { (min.x, max.x) } else { (min.y, max.y) };
        [self.slot(start), self.slot(end)]
    }

    /// The nearest slot. Unlike a cast, these steps vectorise, and they send NaN to slot zero.
    #[inline(always)]
    fn slot(&self, coordinate: f32) -> u32 {
        /// From here up, an `f32` holds whole numbers in its low bits.
        const WHOLE: f32 = (1 << 23) as f32;
        let slot = (coordinate - self.start) * self.scale;
        let slot = if slot > 0.0 { slot } else { 0.0 };
        let slot = if slot < self.last { slot } else { self.last };
        (slot + WHOLE).to_bits() - WHOLE.to_bits()
    }
}

/// A few boxes that stand for many. They need not be sound.
#[derive(Clone, Default)]
pub(super) struct Sample {
    pub rects: Vec<Rect>,
    starts: Vec<f32>,
}

impl Sample {
    /// Draws `draws` boxes, at least eight, the same ones on every call.
    pub fn draw(&mut self, rects: &[Rect], draws: usize) {
        self.rects.clear();
        self.rects.extend((0..draws).map(|draw| rects[scattered(draw, rects.len())]));
    }

    /// A ruler over the bulk of the boxes, so that an outlier cannot squeeze them into one slot.
    pub fn ruler(&mut self, axis: usize, slots: usize) -> Ruler {
        self.starts.clear();
        self.starts.extend(self.rects.iter().map(|rect| rect.min[axis]));
        let tail = self.starts.len().div_ceil(32);
        let (_, &mut low, above) = self.starts.select_nth_unstable_by(tail, f32::total_cmp);
        let (_, &mut high, _) =
            above.select_nth_unstable_by(above.len() - 1 - tail, f32::total_cmp);
        // Divided first, so that the widest ranges do not overflow.
        let margin = high / 8.0 - low / 8.0;
        let last = (slots - 1) as f32;
        Ruler { axis, start: (low - margin).max(f32::MIN), scale: last / 10.0 / margin, last }
    }

    /// The ruler for the axis along which the boxes lie across fewer others.
    pub fn least_crowded_ruler(&mut self, slots: usize) -> Ruler {
        let rulers = [self.ruler(0, slots), self.ruler(1, slots)];
        let [crowding_x, crowding_y] = rulers.map(|ruler| {
            // Boxes that all start together give a ruler of no length, which parts none of them.
            let covered = |rect: &Rect| (rect.size[ruler.axis] * ruler.scale).min(ruler.last);
            self.rects.iter().map(covered).sum::<f32>()
        });
        rulers[usize::from(crowding_y < crowding_x)]
    }
}

/// An index below `count` that follows no period the input might have.
fn scattered(draw: usize, count: usize) -> usize {
    let mixed = (draw as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    (((mixed >> 32) * count as u64) >> 32) as usize
}
