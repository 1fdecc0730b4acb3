//! Input scripts: what the player holds at each step, and how the sliders move, as CSV.

mod read;

use super::limits::MAX_SCRIPT_BYTES;
use super::sliders::Sliders;
use super::text::{Text, refusal_at};
use super::{Controls, Result};
use ressort::Input;
use std::collections::BTreeMap;
use std::path::Path;

/// The newest format that this release reads, and the one that it writes.
const FORMAT: u32 = 1;
/// Begins the first line of a recording, and is followed by its format.
const SIGNATURE: &str = "# ressort recording format";
/// Begins its second line, and is followed by the hash that it was played to.
const ENDING: &str = "# ends on hash ";
/// Begins the name of a slider's column, so that no label is read as a formula or a control.
const SLIDER: &str = "slider:";
const CONTROLS: [&str; 9] = [
    "move_x",
    "move_y",
    "jump",
    "dash",
    "pointer_x",
    "pointer_y",
    "left_click",
    "right_click",
    "tool",
];

/// What the player holds at each step. A row holds until the next one.
///
/// ```
/// # use ressort_scene::InputScript;
/// let script = InputScript::from_bytes("walk.csv", b"step,move_x,jump\n1,1,0\n30,1,1\n45,0,0")?;
/// assert!(!script.at(29).jump && script.at(30).jump && script.at(44).jump);
/// assert_eq!(script.last_step(), 45);
/// # Ok::<(), ressort_scene::FileError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputScript {
    rows: BTreeMap<u64, Controls>,
    /// The value that a slider is moved to at a step, by its place among the labels.
    moves: BTreeMap<(u64, usize), f32>,
    labels: Vec<String>,
    is_recording: bool,
    end_hash: Option<u64>,
}

impl InputScript {
    /// Reads a script from a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_text(&Text::open(path.as_ref(), MAX_SCRIPT_BYTES)?)
    }

    /// Reads a script from memory. `path` names it in errors.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::from_text(&Text::decode(path.as_ref(), bytes, MAX_SCRIPT_BYTES)?)
    }

    fn from_text(text: &Text) -> Result<Self> {
        Self::parse(&text.content, |line, cause| refusal_at(text.path, line, cause))
    }

    /// The stick and its buttons during a step. The first step is 1.
    pub fn at(&self, step: u64) -> Input {
        self.controls_at(step).input
    }

    /// All that is held during a step.
    pub fn controls_at(&self, step: u64) -> Controls {
        self.rows.range(..=step).next_back().map(|(_, &input)| input).unwrap_or_default()
    }

    /// The step of the last row; 0 if there is none.
    pub fn last_step(&self) -> u64 {
        self.rows.keys().next_back().copied().unwrap_or(0)
    }

    /// Whether it was recorded from play. A run of it then lasts to its last step, even the first.
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// For a recording, the scene's hash after its last step. A replay that ends on another is of
    /// another scene, level or release.
    pub fn end_hash(&self) -> Option<u64> {
        self.end_hash
    }

    /// The script as a file. Every number reads back to the same bits.
    pub fn to_csv(&self) -> String {
        let ending = self.end_hash.map(|hash| format!("{ENDING}{hash:016x}\n")).unwrap_or_default();
        let signature = format!("{SIGNATURE} {FORMAT}\n{ending}").into_bytes();
        let mut file = csv::Writer::from_writer(if self.is_recording { signature } else { vec![] });
        let sliders = self.labels.iter().map(|label| format!("{SLIDER}{label}"));
        let names = std::iter::once("step").chain(CONTROLS).map(String::from).chain(sliders);
        let rows = self.rows.iter().map(|(&step, held)| {
            let (Controls { input, pointer, .. }, bit) = (held, |down| f32::from(u8::from(down)));
            let stick = [input.x, input.y, bit(input.jump), bit(input.dash)];
            let mouse = [pointer.x, pointer.y, bit(held.left), bit(held.right)];
            let mut cells = vec![step.to_string()];
            cells.extend(stick.iter().chain(&mouse).map(f32::to_string));
            cells.push(held.tool.name().to_owned());
            let moves = (0..self.labels.len()).map(|slider| self.moves.get(&(step, slider)));
            cells.extend(moves.map(|value| value.map(f32::to_string).unwrap_or_default()));
            cells
        });
        let mut all = std::iter::once(names.collect()).chain(rows);
        all.try_for_each(|row| file.write_record(row)).expect("the rows are of one length");
        let bytes = file.into_inner().expect("memory takes all that is written");
        String::from_utf8(bytes).expect("only text was written")
    }

    /// Refuses a script that moves a slider which is not among these.
    pub(super) fn check_sliders(&self, sliders: &Sliders) -> Result<(), String> {
        let checked = self.labels.iter().try_for_each(|label| sliders.index_of(label).map(drop));
        checked.map_err(|cause| format!("the input script does not fit: {cause}"))
    }

    /// Moves the sliders for a step, and gives its controls.
    pub(super) fn cue(&self, step: u64, sliders: &mut Sliders) -> Controls {
        for (&(_, slider), &value) in self.moves.range((step, 0)..=(step, usize::MAX)) {
            if let Ok(index) = sliders.index_of(&self.labels[slider]) {
                sliders.queue(index, value);
            }
        }
        self.controls_at(step)
    }

    /// Puts one step in the place of all that follows the step before it.
    pub(super) fn record<'a>(
        &mut self,
        step: u64,
        held: Controls,
        moves: impl Iterator<Item = (&'a str, f32)>,
    ) {
        self.cut_before(step);
        for (label, value) in moves {
            let known = self.labels.iter().position(|known| known == label);
            self.moves.insert((step, known.unwrap_or(self.labels.len())), value);
            self.labels.extend(known.is_none().then(|| label.to_owned()));
            self.rows.insert(step, held);
        }
        if held != self.controls_at(step) {
            self.rows.insert(step, held);
        }
    }

    /// A recording that ends with this step, on this hash.
    pub(super) fn recorded_until(&self, step: u64, hash: u64) -> Self {
        let mut recording = Self { is_recording: true, end_hash: Some(hash), ..self.clone() };
        recording.cut_before(step + 1);
        recording.rows.extend((step > 0).then(|| (step, self.controls_at(step))));
        recording
    }

    fn cut_before(&mut self, step: u64) {
        if self.last_step() >= step {
            self.rows.split_off(&step);
            self.moves.split_off(&(step, 0));
        }
    }
}

/// A script from the input of each step in turn.
impl<Held: Into<Controls>> FromIterator<Held> for InputScript {
    fn from_iter<Steps: IntoIterator<Item = Held>>(steps: Steps) -> Self {
        let rows = (1..).zip(steps.into_iter().map(|held| held.into().tamed()));
        Self { rows: rows.collect(), ..Self::default() }
    }
}
