//! Reading an input script, as a person or a spreadsheet writes it.
//!
//! The header is the first line that names known columns, and it tells the separator. What could be
//! misread in silence, such as a misspelt control or a mark for thousands, is refused on its line.

use super::{CONTROLS, ENDING, FORMAT, InputScript, SIGNATURE, SLIDER};
use crate::error::{FileError, Result};
use crate::scene::limits::{MAX_COLUMNS, MAX_LINE_BYTES, MAX_SCRIPT_ENTRIES, MAX_STEPS};
use crate::scene::{Controls, Tool};
use csv::StringRecord;
use std::str::FromStr;

/// The header is looked for in this many lines that are neither blank nor comments.
const MOST_TITLES: usize = 1000;

impl InputScript {
    /// `error` places a cause on a line of `text`, counted from 0.
    pub(in crate::scene) fn parse(
        text: &str,
        error: impl Fn(usize, String) -> FileError,
    ) -> Result<Self> {
        if let Some(line) = text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
            return Err(error(line, format!("it is past the limit of {MAX_LINE_BYTES} bytes")));
        }
        // Titles, and a spreadsheet's `sep=` hint, may stand above the header.
        let lines = text.lines().enumerate().filter(|(_, line)| !is_comment(line));
        let header = lines.take(MOST_TITLES).find_map(|(at, line)| Some((at, header_of(line)?)));
        let mut above = text.lines().enumerate().take(header.as_ref().map_or(1, |it| it.0));
        let format = above.find_map(|(at, line)| Some((at, format_in(line)?)));
        if let Some((line, format)) = format.filter(|&(_, format)| format > FORMAT) {
            let cause = format!("format {format} needs a newer ressort; this one reads {FORMAT}");
            return Err(error(line, cause));
        }
        let Some((header_line, (separator, names))) = header else {
            let example = "step,move_x,move_y,jump,dash";
            return Err(error(0, format!("an input script needs a header, such as {example}")));
        };
        let hash_in =
            |line: &str| u64::from_str_radix(line.split_once(ENDING)?.1.get(..16)?, 16).ok();
        let end_hash = format.and_then(|_| text.lines().take(header_line).find_map(hash_in));
        let mut script = Self { is_recording: format.is_some(), end_hash, ..Self::default() };
        let columns = columns_of(&names, &mut script.labels);
        let mut columns = columns.map_err(|cause| error(header_line, cause))?;
        let body: String = text
            .split_inclusive('\n')
            .skip(header_line + 1)
            .map(|line| if is_comment(line) { "\n" } else { line })
            .collect();

        let (mut reader, mut record) = (reader(&body, separator), StringRecord::new());
        // The line of a record, which the reader gives as that of any blank lines before it.
        let line_of = |record: &StringRecord| {
            let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
            let blank = body.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n');
            header_line + line as usize + blank.count()
        };
        let (mut count, mut marks) = (0, Marks::default());
        while reader.read_record(&mut record).map_err(|it| error(header_line, it.to_string()))? {
            count += 1;
            let added = match count + script.moves.len() > MAX_SCRIPT_ENTRIES {
                true => Err(format!("it is past the limit of {MAX_SCRIPT_ENTRIES} rows and moves")),
                false if swallows_a_row(&record, &columns, separator) => {
                    Err("a quote is not closed, and takes in the rows that follow".into())
                }
                false => script.add_row(&mut columns, &record),
            };
            added.map_err(|cause| error(line_of(&record), cause))?;
            let numbers = columns.iter().zip(&record).filter(|(it, _)| it.is_number());
            numbers.for_each(|(_, cell)| marks.note(cell, || line_of(&record)));
        }
        if let Some((line, cell)) = marks.doubt(separator) {
            let cause = format!("{cell:?} may be in thousands; drop the mark, or add a decimal");
            return Err(error(*line, cause));
        }
        // Other columns are passed over, but not one that holds just what a control would: that is
        // a misspelt control, and the run would silently go wrong without it.
        let suspect = Column::Unknown { is_pressed: true };
        match names.iter().zip(columns).find(|(name, it)| !name.is_empty() && *it == suspect) {
            Some((name, _)) => {
                let controls = CONTROLS.join(", ");
                Err(error(
                    header_line,
                    format!("unknown column {name:?}; the controls are {controls}"),
                ))
            }
            None => Ok(script),
        }
    }

    fn add_row(&mut self, columns: &mut [Column], record: &StringRecord) -> Result<(), String> {
        if record.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(());
        }
        let Row { step, held, moves } = row_of(columns, record)?;
        let mut differs = self.rows.insert(step.max(1), held).is_some_and(|it| it != held);
        for (slider, value) in moves {
            differs |=
                self.moves.insert((step.max(1), slider), value).is_some_and(|it| it != value);
        }
        let hint = if step <= 1 { "; steps count from 1, and 0 means 1" } else { "" };
        if differs { Err(format!("step {step} has two rows that differ{hint}")) } else { Ok(()) }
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
    Tool,
    Slider(usize),
    Note,
    /// Where the player was, in a file that also says how it was moved.
    Position,
    /// It has held only what a control could, so far.
    Unknown {
        is_pressed: bool,
    },
    Other,
}

impl Column {
    fn is_number(self) -> bool {
        matches!(
            self,
            Self::MoveX | Self::MoveY | Self::PointerX | Self::PointerY | Self::Slider(_)
        )
    }
}

/// How a script uses the point and the comma. Either can set off decimals or thousands, so a cell
/// such as `1,200` is judged by the others.
#[derive(Default)]
struct Marks {
    is_decimal: [bool; 2],
    /// The first line and cell in which it could be either.
    unclear: [Option<(usize, String)>; 2],
}

impl Marks {
    fn note(&mut self, cell: &str, line: impl FnOnce() -> usize) {
        let cell = cell.trim().trim_matches('"');
        let Some((whole, rest)) = cell.split_once(['.', ',']) else { return };
        let mark = usize::from(cell.contains(','));
        let whole = whole.trim_start_matches(['-', '+', '−']);
        if rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            self.unclear[mark].get_or_insert_with(|| (line(), cell.to_owned()));
        } else {
            self.is_decimal[mark] = true;
        }
    }

    fn doubt(&self, separator: u8) -> Option<&(usize, String)> {
        // Semicolons separate cells where the comma is the decimal mark.
        let usual = usize::from(separator == b';');
        let is_decimal =
            |mark: usize| self.is_decimal[mark] || (mark == usual && !self.is_decimal[1 - mark]);
        (0..2).filter(|&mark| !is_decimal(mark)).find_map(|mark| self.unclear[mark].as_ref())
    }
}

#[derive(Default)]
struct Row {
    step: u64,
    held: Controls,
    moves: Vec<(usize, f32)>,
}

/// A spreadsheet may have put it in quotes.
fn is_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().trim_start_matches('"').starts_with('#')
}

fn format_in(line: &str) -> Option<u32> {
    let rest = line.trim_start_matches([' ', '"']).strip_prefix(SIGNATURE)?.trim_start();
    Some(rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().unwrap_or(u32::MAX))
}

/// Whether a quoted cell runs on over a line that has a step of its own.
fn swallows_a_row(record: &StringRecord, columns: &[Column], separator: u8) -> bool {
    let place = columns.iter().position(|&column| column == Column::Step).unwrap_or(0);
    record.iter().flat_map(|cell| cell.lines().skip(1)).any(|line| {
        let step = line.split(char::from(separator)).nth(place).unwrap_or_default();
        line.contains(char::from(separator)) && step.trim_matches([' ', '"']).parse::<f64>().is_ok()
    })
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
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
        "tool" => Column::Tool,
        "note" | "notes" | "comment" => Column::Note,
        "x" | "y" => Column::Position,
        _ => Column::Unknown { is_pressed: false },
    }
}

fn label_in(name: &str) -> Option<&str> {
    // The reader leaves the quotes on a cell that begins with a space.
    let name = name.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(name);
    let (start, label) = name.split_at_checked(SLIDER.len())?;
    start.eq_ignore_ascii_case(SLIDER).then_some(label.trim())
}

/// The separator and the names, if this line is the header.
fn header_of(line: &str) -> Option<(u8, StringRecord)> {
    line.as_bytes().windows(4).find(|word| word.eq_ignore_ascii_case(b"step"))?;
    b",;\t|".iter().find_map(|&separator| {
        let mut names = reader(line, separator).records().next()?.ok()?;
        names.trim();
        let has_step = names.iter().any(|name| column_named(name) == Column::Step);
        (has_step && names.len() > 1).then_some((separator, names))
    })
}

fn columns_of(names: &StringRecord, labels: &mut Vec<String>) -> Result<Vec<Column>, String> {
    if names.len() > MAX_COLUMNS {
        return Err(format!("the header is past the limit of {MAX_COLUMNS} columns"));
    }
    let mut columns = Vec::new();
    for name in names {
        let column = label_in(name).map_or(column_named(name), |label| {
            labels.push(label.to_owned());
            Column::Slider(labels.iter().take_while(|it| !it.eq_ignore_ascii_case(label)).count())
        });
        let is_read = !matches!(column, Column::Note | Column::Position | Column::Unknown { .. });
        if is_read && columns.contains(&column) {
            return Err(format!("the column {name:?} stands twice"));
        }
        columns.push(column);
    }
    // With no move column beside them, x and y were probably meant as the controls.
    if !(columns.contains(&Column::MoveX) || columns.contains(&Column::MoveY)) {
        columns
            .iter_mut()
            .filter(|it| **it == Column::Position)
            .for_each(|it| *it = Column::Unknown { is_pressed: false });
    }
    Ok(columns)
}

fn row_of(columns: &mut [Column], record: &StringRecord) -> Result<Row, String> {
    // A note that was typed by hand may hold commas.
    let ends_in_note = columns.last() == Some(&Column::Note);
    let extra = record.iter().skip(columns.len()).map(str::trim).find(|cell| !cell.is_empty());
    if let Some(extra) = extra.filter(|_| !ends_in_note) {
        return Err(format!("{extra:?} is past the header's {} columns", columns.len()));
    }
    let mut row = Row::default();
    for (index, column) in columns.iter_mut().enumerate() {
        let cell = record.get(index).unwrap_or_default().trim().trim_matches('"');
        if cell.is_empty() && *column != Column::Step {
            continue;
        }
        let wanted = |name: &str, form: &str| format!("{name} must be {form}, not {cell:?}");
        let axis = |name| lean(cell).ok_or_else(|| wanted(name, "a number from -1 to 1"));
        let place = |name| coordinate(cell).ok_or_else(|| wanted(name, "a number"));
        let button = |name| is_held(cell).ok_or_else(|| wanted(name, "1 or 0"));
        let held = &mut row.held;
        match *column {
            Column::Step => {
                let refusal = || wanted("step", &format!("a whole number from 1 to {MAX_STEPS}"));
                row.step = step_number(cell).ok_or_else(refusal)?;
            }
            Column::MoveX => held.input.x = axis("move_x")?,
            Column::MoveY => held.input.y = axis("move_y")?,
            Column::Jump => held.input.jump = button("jump")?,
            Column::Dash => held.input.dash = button("dash")?,
            Column::PointerX => held.pointer.x = place("pointer_x")?,
            Column::PointerY => held.pointer.y = place("pointer_y")?,
            Column::Left => held.left = button("left_click")?,
            Column::Right => held.right = button("right_click")?,
            Column::Tool => {
                let tool = Tool::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(cell));
                let refusal = || wanted("tool", &Tool::ALL.map(Tool::name).join(" or "));
                held.tool = tool.ok_or_else(refusal)?;
            }
            Column::Slider(slider) => {
                let value = number(cell).filter(|value: &f32| value.is_finite());
                row.moves.push((slider, value.ok_or_else(|| wanted("a slider", "a number"))?));
            }
            Column::Unknown { is_pressed } => {
                *column = match is_held(cell).or(lean(cell).map(|lean| lean != 0.0)) {
                    Some(is_held) => Column::Unknown { is_pressed: is_pressed || is_held },
                    None => Column::Other,
                };
            }
            Column::Note | Column::Position | Column::Other => {}
        }
    }
    Ok(row)
}

/// A number as a spreadsheet may write it: with a decimal comma, or a typeset minus.
fn number<T: FromStr>(cell: &str) -> Option<T> {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse()).ok()
}

fn step_number(cell: &str) -> Option<u64> {
    // "1.000" and "1,000" are each one to some people and a thousand to others.
    let grouped = cell.rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3);
    let whole = |step: &f64| step.fract() == 0.0 && (0.0..=MAX_STEPS as f64).contains(step);
    number(cell).filter(|step| whole(step) && !grouped).map(|step| step as u64)
}

fn coordinate(cell: &str) -> Option<f32> {
    number(cell).filter(|value: &f32| value.abs() <= ressort::MAX_MAGNITUDE)
}

fn lean(cell: &str) -> Option<f32> {
    coordinate(cell).filter(|lean| lean.abs() <= 1.0)
}

fn is_held(cell: &str) -> Option<bool> {
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match number::<f64>(cell) {
        Some(1.0) => Some(true),
        Some(0.0) => Some(false),
        _ if is_any(&["true", "yes", "x"]) => Some(true),
        _ => is_any(&["false", "no"]).then_some(false),
    }
}
