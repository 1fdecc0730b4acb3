//! Input scripts: what the player holds at each step, as CSV.

use super::Controls;
use super::error::{Result, SceneError};
use super::limits::{MAX_COLUMNS, MAX_STEPS};
use super::text::Text;
use csv::StringRecord;
use ressort::Input;
use std::collections::BTreeMap;
use std::path::Path;

/// What the player holds at each step. A row holds until the next one.
///
/// ```
/// # use ressort_scene::InputScript;
/// let script = InputScript::from_bytes("walk.csv", b"step,move_x,jump\n1,1,0\n30,1,1\n45,0,0")?;
/// assert!(!script.at(29).jump && script.at(30).jump && script.at(44).jump);
/// assert_eq!(script.last_step(), 45);
/// # Ok::<(), ressort_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputScript {
    rows: BTreeMap<u64, Controls>,
}

impl InputScript {
    /// Reads a script from a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_text(&Text::open(path.as_ref())?)
    }

    /// Reads a script from memory. `path` names it in errors.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::from_text(&Text::decode(path.as_ref(), bytes)?)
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

    fn from_text(text: &Text) -> Result<Self> {
        Self::parse(&text.content, |line, cause| {
            SceneError::new(text.path, cause).at_line(line + 1)
        })
    }

    /// `error` places a cause on a line of `text`, counted from 0.
    pub(super) fn parse(text: &str, error: impl Fn(usize, String) -> SceneError) -> Result<Self> {
        // Titles, and a spreadsheet's `sep=` hint, may stand above the header.
        let mut lines = text.lines().enumerate().filter(|(_, line)| !is_comment(line));
        let header = lines.find_map(|(number, line)| Some((number, header_of(line)?)));
        let Some((header_line, (separator, names))) = header else {
            let example = "step,move_x,move_y,jump,dash";
            return Err(error(0, format!("an input script needs a header, such as {example}")));
        };
        let columns = columns_of(&names).map_err(|cause| error(header_line, cause))?;
        let body: String = text
            .split_inclusive('\n')
            .skip(header_line + 1)
            .map(|line| if is_comment(line) { "\"\"\n" } else { line })
            .collect();

        let records: Result<Vec<_>, _> = reader(&body, separator)
            .into_records()
            .filter(|record| !record.as_ref().is_ok_and(|it| it.iter().all(str::is_empty)))
            .collect();
        let records = records.map_err(|cause| error(header_line, cause.to_string()))?;
        if let Some(cause) = misspelt(&names, &columns, &records) {
            return Err(error(header_line, cause));
        }

        let mut rows = BTreeMap::new();
        for record in records {
            let line = header_line + record.position().map_or(0, |at| at.line() as usize);
            let (step, input) = row_of(&columns, &record).map_err(|cause| error(line, cause))?;
            if rows.insert(step.max(1), input).is_some_and(|earlier| earlier != input) {
                let hint = if step <= 1 { "; steps count from 1, and 0 means 1" } else { "" };
                return Err(error(line, format!("step {step} has two rows that differ{hint}")));
            }
        }
        Ok(Self { rows })
    }
}

/// A script from the input of each step in turn: a recording.
impl<Held: Into<Controls>> FromIterator<Held> for InputScript {
    fn from_iter<Steps: IntoIterator<Item = Held>>(steps: Steps) -> Self {
        Self { rows: (1..).zip(steps.into_iter().map(Into::into)).collect() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Step,
    MoveX,
    MoveY,
    Jump,
    Dash,
    PointerX,
    PointerY,
    Left,
    Right,
    Note,
    /// Where the player was, in a file that also says how it was moved.
    Position,
    Unknown,
}

/// Blank lines count, since the CSV reader would leave them out of its line numbers.
fn is_comment(line: &str) -> bool {
    matches!(line.trim_start().chars().next(), None | Some('#'))
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    builder.from_reader(text.as_bytes())
}

fn column_named(name: &str) -> Column {
    match name.to_lowercase().replace([' ', '_', '-', '"'], "").as_str() {
        "step" => Column::Step,
        "movex" => Column::MoveX,
        "movey" => Column::MoveY,
        "jump" => Column::Jump,
        "dash" => Column::Dash,
        "pointerx" => Column::PointerX,
        "pointery" => Column::PointerY,
        "leftclick" => Column::Left,
        "rightclick" => Column::Right,
        "note" | "notes" | "comment" => Column::Note,
        "x" | "y" => Column::Position,
        _ => Column::Unknown,
    }
}

impl Column {
    fn is_read(self) -> bool {
        !matches!(self, Self::Note | Self::Position | Self::Unknown)
    }
}

/// The separator and the names, if this line is the header.
fn header_of(line: &str) -> Option<(u8, StringRecord)> {
    line.as_bytes().windows(4).find(|word| word.eq_ignore_ascii_case(b"step"))?;
    b",;\t|".iter().find_map(|&separator| {
        let names = reader(line, separator).records().next()?.ok()?;
        let has_step = names.iter().any(|name| column_named(name) == Column::Step);
        (has_step && names.len() > 1).then_some((separator, names))
    })
}

fn columns_of(names: &StringRecord) -> Result<Vec<Column>, String> {
    if names.len() > MAX_COLUMNS {
        return Err(format!("the header is past the limit of {MAX_COLUMNS} columns"));
    }
    let mut columns = Vec::new();
    for name in names {
        let column = column_named(name);
        if column.is_read() && columns.contains(&column) {
            return Err(format!("the column {name:?} stands twice"));
        }
        columns.push(column);
    }
    // With no move column beside them, x and y were probably meant as the controls.
    if !(columns.contains(&Column::MoveX) || columns.contains(&Column::MoveY)) {
        columns
            .iter_mut()
            .filter(|it| **it == Column::Position)
            .for_each(|it| *it = Column::Unknown);
    }
    Ok(columns)
}

/// Other columns are passed over, but not one that holds just what a control would: that is a
/// misspelt control, and the run would silently go wrong without it.
fn misspelt(names: &StringRecord, columns: &[Column], rows: &[StringRecord]) -> Option<String> {
    let is_control = |index: usize| {
        let cells = rows.iter().filter_map(|row| row.get(index));
        let values = cells.map(|cell| is_held(cell).or(lean(cell).map(|lean| lean != 0.0)));
        values.collect::<Option<Vec<_>>>().is_some_and(|held| held.contains(&true))
    };
    let mut named = names.iter().enumerate().filter(|(_, name)| !name.is_empty());
    let (_, name) =
        named.find(|&(index, _)| columns[index] == Column::Unknown && is_control(index))?;
    let controls = "move_x, move_y, jump, dash, pointer_x, pointer_y, left_click and right_click";
    Some(format!("unknown column {name:?}; the controls are {controls}"))
}

fn row_of(columns: &[Column], record: &StringRecord) -> Result<(u64, Controls), String> {
    // A note that was typed by hand may hold commas.
    let ends_in_note = columns.last() == Some(&Column::Note);
    let extra = record.iter().skip(columns.len()).find(|cell| !cell.is_empty());
    if let Some(extra) = extra.filter(|_| !ends_in_note) {
        return Err(format!("{extra:?} is past the header's {} columns", columns.len()));
    }
    let (mut step, mut held) = (0, Controls::default());
    for (index, column) in columns.iter().enumerate() {
        let cell = record.get(index).unwrap_or_default().trim_matches('"');
        let wanted = |name: &str, form: &str| format!("{name} must be {form}, not {cell:?}");
        let axis = |name| lean(cell).ok_or_else(|| wanted(name, "a number from -1 to 1"));
        let place = |name| coordinate(cell).ok_or_else(|| wanted(name, "a number"));
        let button = |name| is_held(cell).ok_or_else(|| wanted(name, "1 or 0"));
        match column {
            Column::Step => {
                let refusal = || wanted("step", &format!("a whole number from 1 to {MAX_STEPS}"));
                step = step_number(cell).ok_or_else(refusal)?;
            }
            Column::MoveX => held.input.x = axis("move_x")?,
            Column::MoveY => held.input.y = axis("move_y")?,
            Column::Jump => held.input.jump = button("jump")?,
            Column::Dash => held.input.dash = button("dash")?,
            Column::PointerX => held.pointer.x = place("pointer_x")?,
            Column::PointerY => held.pointer.y = place("pointer_y")?,
            Column::Left => held.left = button("left_click")?,
            Column::Right => held.right = button("right_click")?,
            Column::Note | Column::Position | Column::Unknown => {}
        }
    }
    Ok((step, held))
}

/// A number as a spreadsheet may write it: with a decimal comma, or a typeset minus.
fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok()
}

fn step_number(cell: &str) -> Option<u64> {
    // "1.000" and "1,000" are each one to some people and a thousand to others.
    let grouped = cell.rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3);
    let whole = |step: &f64| step.fract() == 0.0 && (0.0..=MAX_STEPS as f64).contains(step);
    number(cell).filter(|step| whole(step) && !grouped).map(|step| step as u64)
}

fn coordinate(cell: &str) -> Option<f32> {
    let value = if cell.is_empty() { 0.0 } else { number(cell)? as f32 };
    (value.abs() <= ressort::MAX_MAGNITUDE).then_some(value)
}

fn lean(cell: &str) -> Option<f32> {
    coordinate(cell).filter(|lean| lean.abs() <= 1.0)
}

fn is_held(cell: &str) -> Option<bool> {
    match (cell.to_lowercase().as_str(), number(cell)) {
        ("true" | "yes" | "x", _) | (_, Some(1.0)) => Some(true),
        ("false" | "no" | "", _) | (_, Some(0.0)) => Some(false),
        _ => None,
    }
}
