//! A JSON object whose keys are known to need no escaping.
//!
//! serde_json writes the values. Having it check each key of each event too took a seventh of a `batch`.

use serde::{Serialize, Serializer};

pub struct JsonLine(Vec<u8>);

impl JsonLine {
    pub fn with_capacity(bytes: usize) -> Self {
        let mut line = Self(Vec::with_capacity(bytes));
        line.0.push(b'{');
        line
    }

    #[inline(always)]
    pub fn member(&mut self, key: &'static str, value: &impl Serialize) {
        self.key(key);
        serde_json::to_writer(&mut self.0, value).expect("our types have string keys");
        self.0.push(b',');
    }

    #[inline(always)]
    pub fn list(&mut self, key: &'static str, values: impl IntoIterator<Item = impl Serialize>) {
        self.key(key);
        serde_json::Serializer::new(&mut self.0).collect_seq(values).expect("our types have string keys");
        self.0.push(b',');
    }

    /// A list with an object for each item, whose members `fill` adds.
    #[inline(always)]
    pub fn rows<T>(&mut self, key: &'static str, items: impl IntoIterator<Item = T>, fill: impl Fn(&mut Self, T)) {
        self.key(key);
        self.0.push(b'[');
        for item in items {
            self.0.push(b'{');
            fill(self, item);
            self.close(b"},");
        }
        self.close(b"],");
    }

    pub fn finish(mut self) -> String {
        self.close(b"}");
        String::from_utf8(self.0).expect("JSON is UTF-8")
    }

    #[inline(always)]
    fn key(&mut self, key: &'static str) {
        self.0.push(b'"');
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(b"\":");
    }

    #[inline(always)]
    fn close(&mut self, bracket: &[u8]) {
        self.0.pop_if(|last| *last == b',');
        self.0.extend_from_slice(bracket);
    }
}
