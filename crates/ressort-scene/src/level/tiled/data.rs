//! Unpacking the cells of a tile layer.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::PAD_INDIFFERENT;
use glam::IVec2;

use super::document::{ChunkDoc, Data};
use crate::error::{FileError, Result, quoted, refuse};
use crate::level::limits::{Budget, MAX_SIDE};
use crate::level::model::{Block, Tile};

pub(super) fn block(chunk: ChunkDoc, compression: &str, budget: &mut Budget) -> Result<Block> {
    let ChunkDoc { x, y, width, height, data } = chunk;
    if x.unsigned_abs().max(y.unsigned_abs()) > MAX_SIDE {
        refuse!("the chunk at ({x}, {y}) is past the limit of {MAX_SIDE} cells from the origin");
    }
    let count = budget.block(width.into(), height.into())?;
    let tiles = match data {
        Data::Ids(gids) => gids.into_iter().map(Tile::from_gid).collect(),
        Data::Csv(text) => from_csv(&text, count)?,
        Data::Base64(text) => from_base64(&text, compression, count)?,
    };
    if tiles.len() != count {
        let found = if tiles.len() > count { "more".into() } else { tiles.len().to_string() };
        refuse!("{width}×{height} cells need {count} tile ids, but the data has {found}");
    }
    Ok(Block { first: IVec2::new(x, y), size: IVec2::new(width as i32, height as i32), tiles })
}

fn from_csv(text: &str, count: usize) -> Result<Vec<Tile>> {
    let mut tiles = Vec::with_capacity(count.min(text.len()));
    let bytes = text.as_bytes();
    let separates = |byte: u8| byte == b',' || byte.is_ascii_whitespace();
    let (mut gid, mut start) = (0_u64, 0);
    // One pass over the bytes: splitting and parsing each field takes three times as long.
    for (index, &byte) in bytes.iter().chain(b",").enumerate() {
        if byte.is_ascii_digit() && gid <= u32::MAX.into() {
            gid = gid * 10 + u64::from(byte - b'0');
        } else if separates(byte) && gid <= u32::MAX.into() {
            if index > start {
                tiles.push(Tile::from_gid(gid as u32));
            }
            (gid, start) = (0, index + 1);
        } else {
            let field = text[start..].split([',', '\r', '\n']).next().unwrap_or_default();
            refuse!("cell {} holds {}, which is not a tile id", tiles.len() + 1, quoted(field));
        }
    }
    Ok(tiles)
}

fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<Tile>> {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    let base64 = base64::engine::Simd::standard(PAD_INDIFFERENT);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let base64 = base64::engine::GeneralPurpose::new(&base64::alphabet::STANDARD, PAD_INDIFFERENT);
    // Tiled writes one line, but other tools wrap it; only those pay for a copy.
    let unwrapped = |_| base64.decode(text.split_ascii_whitespace().collect::<String>());
    let packed = base64.decode(text.trim()).or_else(unwrapped);
    let packed = packed.map_err(|error| FileError::new(format!("damaged base64: {error}")))?;
    let damaged = |error: &dyn std::fmt::Display| {
        FileError::new(format!("damaged {compression} data: {error}"))
    };
    let unpacker: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|e| damaged(&e))?)
        }
        _ => refuse!("the compression {} is not zlib, gzip or zstd", quoted(compression)),
    };
    // One cell too many shows that the data is too long, without unpacking the rest.
    let mut unpacker = unpacker.take(4 * (count as u64 + 1));
    let mut tiles = Vec::with_capacity(count);
    let mut bytes = Vec::new();
    while unpacker.by_ref().take(1 << 16).read_to_end(&mut bytes).map_err(|e| damaged(&e))? > 0 {
        let (gids, _) = bytes.as_chunks();
        tiles.extend(gids.iter().map(|&gid| Tile::from_gid(u32::from_le_bytes(gid))));
        bytes.clear();
    }
    Ok(tiles)
}
