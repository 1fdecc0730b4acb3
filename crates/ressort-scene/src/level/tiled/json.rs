//! The fields that Tiled's JSON has written in more than one way.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::document::{Data, TileDoc};
use crate::level::model::Properties;

/// A list since Tiled 1.2, and an object before.
enum ListOrMap<Item, Key, Value> {
    List(Vec<Item>),
    Map(BTreeMap<Key, Value>),
}

// By hand, because an untagged enum would lose the line and the cause of an error inside it.
impl<'de, I, K, V> Visitor<'de> for Reading<ListOrMap<I, K, V>>
where
    I: Deserialize<'de>,
    K: Deserialize<'de> + Ord,
    V: Deserialize<'de>,
{
    type Value = ListOrMap<I, K, V>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(ListOrMap::List(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(ListOrMap::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(map)).map(ListOrMap::Map)
    }
}

/// The visitor that makes a `T`.
struct Reading<T>(PhantomData<T>);

pub(super) fn properties<'de, D: Deserializer<'de>>(from: D) -> Result<Properties, D::Error> {
    #[derive(Deserialize)]
    struct Property {
        name: String,
        #[serde(default)]
        value: serde_json::Value,
    }
    Ok(match from.deserialize_any(Reading::<ListOrMap<Property, _, _>>(PhantomData))? {
        ListOrMap::List(list) => list.into_iter().map(|item| (item.name, item.value)).collect(),
        ListOrMap::Map(map) => map,
    })
}

pub(super) fn tile_list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<TileDoc>, D::Error> {
    Ok(match from.deserialize_any(Reading::<ListOrMap<_, u32, TileDoc>>(PhantomData))? {
        ListOrMap::List(list) => list,
        ListOrMap::Map(map) => map.into_iter().map(|(id, tile)| TileDoc { id, ..tile }).collect(),
    })
}

impl<'de: 'a, 'a> Deserialize<'de> for Data<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reading::<Data<'a>>(PhantomData))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Reading<Data<'a>> {
    type Value = Data<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of tile ids or a base64 string")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Data::Ids)
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Data::Base64(Cow::Borrowed(text)))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Data::Base64(Cow::Owned(text.to_owned())))
    }
}
