//! Snapshots as bytes: what is damaged, cut or newer is refused, and nothing that loads can panic.

use crate::dice::Dice;
use crate::{calls, for_seeds, rewind};
use ciborium::Value;
use ressort::*;
use serde::Serialize;

const HEAD: usize = 12;

fn lived_in(seed: u64) -> World {
    let mut world = calls::arena(true);
    (0..100).for_each(|_| drop(rewind::play(&mut world, seed)));
    world
}

fn refusal(bytes: &[u8]) -> String {
    Snapshot::from_bytes(bytes).map_or_else(|error| error.to_string(), |_| "it loaded".into())
}

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let bytes = calls::arena(true).snapshot().to_bytes();
    for at in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..at]), "snapshot: bytes are damaged or cut short");
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(refusal(&damaged).starts_with("snapshot: bytes are "), "byte {at}");
    }
    assert_eq!(refusal(b"<?xml version"), "snapshot: bytes are not a ressort snapshot");
}

#[test]
fn a_newer_format_is_named() {
    let mut bytes = calls::arena(true).snapshot().to_bytes();
    bytes.truncate(bytes.len() - 8);
    bytes[8] = 2;
    let expected = "snapshot: format is 2, and this release reads 1: update ressort";
    assert_eq!(refusal(&sealed(bytes)), expected);
}

#[test]
fn equal_worlds_give_equal_bytes() {
    let bytes = lived_in(1).snapshot().to_bytes();
    assert!(bytes == lived_in(1).snapshot().to_bytes());
    assert!(bytes == Snapshot::from_bytes(&bytes).unwrap().to_bytes());
}

#[test]
fn a_game_stores_its_own_data_and_handles_beside_the_world() {
    let mut world = calls::arena(true);
    let hero = world.add_character(Rect::new(0.0, 0.0, 12.0, 14.0)).unwrap();
    let bytes = world.snapshot().to_bytes_with(&("Zoé", hero)).unwrap();
    let (saved, (name, same)) = Snapshot::from_bytes_with::<(String, CharacterId)>(&bytes).unwrap();
    let loaded = World::from_snapshot(&saved);
    assert_eq!((name.as_str(), same), ("Zoé", hero));
    assert!(loaded.contains(hero) && loaded.contains(same) && world.contains(same));
    assert!(Snapshot::from_bytes(&bytes).is_ok());
    assert!(Snapshot::from_bytes_with::<u8>(&bytes).is_err());
}

/// Changes one value somewhere below, and says where.
fn forge(value: &mut Value, dice: &mut Dice) -> String {
    match value {
        Value::Map(fields) if !fields.is_empty() => {
            let at = dice.below(fields.len());
            let (name, field) = &mut fields[at];
            format!("{}.{}", name.as_text().unwrap_or("*"), forge(field, dice))
        }
        Value::Array(items) if !items.is_empty() => {
            let at = dice.below(items.len());
            match dice.below(12) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => return format!("[].{}", forge(&mut items[at], dice)),
            }
            "length".into()
        }
        Value::Integer(number) => {
            let now = i128::from(*number) as i64;
            let others = [0, now + 1, now - 1, 5000, i32::MAX.into(), u32::MAX.into(), i64::MAX];
            *number = others[dice.below(others.len())].into();
            format!("{number:?}")
        }
        Value::Float(number) => {
            *number = dice.pick([0.0, -1.0, 1e9, 3e38, f32::NAN, f32::INFINITY]).unwrap().into();
            number.to_string()
        }
        Value::Bool(flag) => {
            *flag = !*flag;
            flag.to_string()
        }
        _ => String::new(),
    }
}

#[test]
fn a_forged_snapshot_is_refused_or_runs() {
    for_seeds(6, |seed| {
        let (bytes, mut dice) = (lived_in(seed).snapshot().to_bytes(), Dice::new(seed, 0.0));
        // Another library reads the body, so it is plain CBOR.
        let whole: Value = ciborium::from_reader(&bytes[HEAD..]).unwrap();
        let written = |value: &Value| {
            let mut writer = minicbor_serde::Serializer::new(bytes[..HEAD].to_vec());
            for part in [value, &Value::Null] {
                part.serialize(writer.serialize_unit_as_null(true)).unwrap();
            }
            sealed(writer.into_encoder().into_writer())
        };
        assert_eq!(refusal(&written(&whole)), "it loaded");
        let (mut panics, mut loaded) = (Vec::new(), 0);
        for _ in 0..300 {
            let mut value = whole.clone();
            let state = &mut value.as_map_mut().unwrap()[0].1;
            let place = forge(state, &mut dice);

            let run = || {
                let Ok(saved) = Snapshot::from_bytes(&written(&value)) else { return 0 };
                let mut world = World::from_snapshot(&saved);
                (0..3).for_each(|_| drop(rewind::play(&mut world, seed)));
                world.draw(&mut DrawList::default(), None);
                1
            };
            loaded += std::panic::catch_unwind(run).map_err(|_| panics.push(place)).unwrap_or(0);
        }
        assert!(panics.is_empty() && loaded > 30, "{loaded} ran, and these panicked: {panics:#?}");
    });
}
