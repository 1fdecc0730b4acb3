//! Matrices of tile ids, as editors export them and spreadsheets save them.

use super::{level_of_rows, numbered_lines};
use crate::allowance::Allowance;
use crate::error::{FileError, Result, quoted};
use crate::level::files::Files;
use crate::level::limits::MAX_CELLS;
use crate::level::model::{Format, Level, Tile, Tilesets};

const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
/// How many lines are looked at to tell what kind of text a file holds.
const SAMPLE_LINES: usize = 64;
/// Tiled's export writes flipped tiles as signed numbers, all of them below this.
const FLIPPED_BELOW: i64 = -(1 << 27);
const MINUS_ONE: u32 = u32::MAX;

/// Whether text that could be either is numbers between separators, and not an ASCII map.
pub(crate) fn is_matrix(text: &str) -> bool {
    let lines = || filled_lines(text).take(SAMPLE_LINES).map(|line| line.trim_matches(' '));
    let separator = separator(text);
    let separated = lines().filter(|line| line.contains(separator)).count();
    let fields = lines().flat_map(|line| line.split(separator).take(1000));
    let fields = fields.map(|field| field.trim().trim_matches('"')).filter(|f| !f.is_empty());
    let (numbers, others): (Vec<_>, _) = fields.partition(|field| whole_number(field).is_some());
    // Spaces are also the gaps of an ASCII map, whose rows then split into unequal counts.
    let counts = || lines().map(|line| line.split_whitespace().count());
    let even = separator != ' ' || others.is_empty() && counts().min() == counts().max();
    2 * separated > lines().count() && numbers.len() > others.len() && even
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    numbered_lines(text).map(|(_, line)| line).filter(|line| !line.trim().is_empty())
}

/// The separator that the first lines use most; a space if they use none.
fn separator(text: &str) -> char {
    let count = |separator: char| -> usize {
        filled_lines(text).take(SAMPLE_LINES).map(|line| line.matches(separator).count()).sum()
    };
    let counted = SEPARATORS.map(|separator| (count(separator), separator));
    counted.into_iter().filter(|(count, _)| *count > 0).max().map_or(' ', |(_, most)| most)
}

/// Spreadsheets and NumPy write `1.0` or `1.0e+00` for 1.
fn whole_number(field: &str) -> Option<i64> {
    let with_point = || field.replace(',', ".").parse().ok().filter(|x: &f64| x.fract() == 0.0);
    field.parse().ok().or_else(|| with_point().map(|number| number as i64))
}

/// A row of the file; a field left blank is `None`.
struct Row {
    line: usize,
    fields: Vec<Option<u32>>,
}

impl Row {
    /// The number of fields, without blank ones at the end.
    fn filled_width(&self) -> usize {
        self.fields.iter().rposition(Option::is_some).map_or(0, |last| last + 1)
    }
}

pub(crate) fn read_matrix(files: &mut Files, text: &str) -> Result<Level> {
    let mut rows = parse(text)?;
    let width = rows.iter().map(Row::filled_width).max().unwrap_or(0);
    // A row of bare separators is a row of the map only in a sheet that leaves empty cells blank.
    // One whose rows are all full shows that by having no number for an empty cell.
    let has_gaps =
        |row: &Row| row.filled_width() > 0 && row.fields.iter().take(width).any(Option::is_none);
    if !rows.iter().any(has_gaps) {
        let mut values = rows.iter().flat_map(|row| row.fields.iter().flatten());
        if values.any(|&value| value == 0 || value == MINUS_ONE) {
            rows.retain(|row| row.filled_width() > 0);
        }
        while rows.pop_if(|row| row.filled_width() == 0).is_some() {}
    }
    if let Some(short) = rows.iter().find(|row| row.fields.len() < width) {
        let widest = rows.iter().find(|row| row.filled_width() == width).map_or(0, |row| row.line);
        let cause = format!("{} values, but line {widest} has {width}", short.fields.len());
        return Err(FileError::new(cause).at_line(short.line));
    }
    let zero_is_a_tile = rows.iter().any(|row| row.fields.contains(&Some(MINUS_ONE)));
    let tile = |field: &Option<u32>| match *field {
        None | Some(MINUS_ONE) => Tile::NONE,
        Some(bits) if zero_is_a_tile => Tile::from_bits(bits),
        Some(gid) => Tile::from_gid(gid),
    };
    let tiles: Vec<Vec<_>> =
        rows.iter().map(|row| row.fields[..width].iter().map(tile).collect()).collect();
    let mut level = level_of_rows(files, Format::Csv, &tiles, Tilesets::default())?;
    if let Some(first) = rows.first().filter(|row| width > 3 && numbers_the_columns(row, width)) {
        let line = first.line;
        level.warnings.push(format!("line {line} is read as tiles; if it is a header, remove it"));
    }
    Ok(level)
}

fn numbers_the_columns(row: &Row, width: usize) -> bool {
    let from_second = row.fields[1..width].iter().copied();
    (0..=2).any(|start| from_second.clone().eq((start..).take(width - 1).map(Some)))
}

fn parse(text: &str) -> Result<Vec<Row>> {
    let mut separator = separator(text);
    let mut text = text;
    // Excel's hint, which is not a row. Its line break stays, to keep the numbers of lines.
    if let Some(rest) = text.strip_prefix("sep=").filter(|rest| rest.starts_with(SEPARATORS)) {
        (separator, text) = (rest.as_bytes()[0].into(), &rest[1..]);
    }
    let mut splitter = csv::ReaderBuilder::new();
    splitter.has_headers(false).flexible(true).delimiter(separator as u8).comment(Some(b'#'));
    let mut cells = Allowance::new(MAX_CELLS, "cells");
    let mut rows = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for record in splitter.from_reader(text.as_bytes()).records() {
        let record = record.map_err(FileError::new)?;
        // A record's position is where the one before it ended, blank lines and all.
        let from = record.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count();
        counted = start;
        cells.spend(record.len() as u64)?;
        let fields = record.iter().map(str::trim).filter(|f| separator != ' ' || !f.is_empty());
        let fields = (1..).zip(fields).map(|(column, field)| {
            value(field).map_err(|error| error.at(format!("line {line}, column {column}")))
        });
        let fields: Vec<_> = fields.collect::<Result<_>>()?;
        if fields.len() > 1 || fields.iter().any(Option::is_some) {
            rows.push(Row { line, fields });
        }
    }
    Ok(rows)
}

fn value(field: &str) -> Result<Option<u32>> {
    match whole_number(field) {
        _ if field.is_empty() => Ok(None),
        Some(id) if (-1..=u32::MAX.into()).contains(&id) => Ok(Some(id as u32)),
        Some(id) if (i32::MIN.into()..FLIPPED_BELOW).contains(&id) => Ok(Some(id as u32)),
        _ => Err(FileError::new(format!(
            "{} is not a tile id; a CSV level has only whole numbers from -1 up, and no header",
            quoted(field)
        ))),
    }
}
