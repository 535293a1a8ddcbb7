//! MessagePack, with NumPy's arrays, as the tree that the same data has in JSON.

use rmpv::Value as Packed;
use serde_json::Value;

use crate::error::{Error, Result};

/// One byte can unpack to a value of some seventy bytes, so the limit is lower than for text.
const MAX_BYTES: usize = 32 << 20;
/// The decoder counts two for each level, and pooltool's tree has about twelve levels.
const MAX_DEPTH: usize = 64;

/// A history is the deepest array: states, by vectors, by components.
const MAX_DIMENSIONS: usize = 3;

/// Whether the bytes open a map, as no text does.
pub fn is_msgpack(bytes: &[u8]) -> bool {
    matches!(bytes, [0x81..=0x8f, 0xa1..=0xbf, ..] | [0xde | 0xdf, 0, ..])
}

pub fn decode(mut bytes: &[u8]) -> Result<Value> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::limit("this is over the limit of 32 MiB for msgpack; save fewer shots, or save as JSON"));
    }
    let packed = rmpv::decode::read_value_with_max_depth(&mut bytes, MAX_DEPTH);
    convert(&packed.map_err(|error| damaged(&error.to_string()))?)
}

fn damaged(cause: &str) -> Error {
    Error::format(format!("the msgpack is cut short or damaged ({cause}); save it again"))
}

fn convert(packed: &Packed) -> Result<Value> {
    Ok(match packed {
        Packed::Nil | Packed::Ext(..) => Value::Null,
        Packed::Boolean(flag) => (*flag).into(),
        Packed::Integer(number) => number.as_i64().into(),
        Packed::F32(_) | Packed::F64(_) => packed.as_f64().into(),
        Packed::String(_) | Packed::Binary(_) => text(packed).into(),
        Packed::Array(items) => items.iter().map(convert).collect::<Result<_>>()?,
        Packed::Map(members) if member(members, "nd").is_some() => {
            numpy_array(members).ok_or_else(|| damaged("an array is not of doubles, or not of its stated shape"))?
        }
        Packed::Map(members) => {
            Value::Object(members.iter().map(|(key, value)| Ok((text(key), convert(value)?))).collect::<Result<_>>()?)
        }
    })
}

fn text(packed: &Packed) -> String {
    packed.as_slice().map_or_else(|| packed.to_string(), |bytes| String::from_utf8_lossy(bytes).into_owned())
}

fn member<'a>(members: &'a [(Packed, Packed)], key: &str) -> Option<&'a Packed> {
    members.iter().find(|(name, _)| name.as_slice() == Some(key.as_bytes())).map(|(_, value)| value)
}

fn numpy_array(members: &[(Packed, Packed)]) -> Option<Value> {
    let words = member(members, "data")?.as_slice()?.as_chunks::<8>().0.iter();
    let numbers: Vec<Value> = match member(members, "type")?.as_slice()? {
        b"<f8" => words.map(|word| f64::from_le_bytes(*word).into()).collect(),
        b"<i8" => words.map(|word| i64::from_le_bytes(*word).into()).collect(),
        _ => return None,
    };
    let shape = member(members, "shape").and_then(Packed::as_array).into_iter().flatten();
    let shape = shape.map(|dimension| usize::try_from(dimension.as_u64()?).ok()).collect::<Option<Vec<_>>>()?;
    let element_count = shape.iter().try_fold(1_usize, |count, dimension| count.checked_mul(*dimension))?;
    if shape.len() > MAX_DIMENSIONS || element_count != numbers.len() {
        return None;
    }
    if numbers.is_empty() {
        return Some(numbers.into());
    }
    let nest = |items: Vec<Value>, dimension: &usize| items.chunks(*dimension).map(Value::from).collect();
    shape.iter().rev().fold(numbers, nest).pop()
}
