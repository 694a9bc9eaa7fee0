//! Values as text, the way Rhai prints them.

use super::Work;
use crate::script::error::Result;
use crate::script::value::{Kind, Value};
use crate::script::{Num, cost};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As `print` and interpolation show it.
    Plain,
    /// As `debug` shows it, and as it appears inside an array or a map.
    Debug,
    Json,
}

impl Work<'_> {
    /// Adds a value's text to the string that has been begun.
    #[inline]
    pub fn write(&mut self, value: Value, style: Style) -> Result<()> {
        if value.is(Kind::TEXT) && style == Style::Plain {
            return self.write_part(value, 0..self.bytes(value).len());
        }
        self.write_nested(value, style, 0)
    }

    fn write_nested(&mut self, value: Value, style: Style, depth: u32) -> Result<()> {
        self.spend(cost::FORMAT)?;
        let json = style == Style::Json;
        match value.kind() {
            Kind::UNIT => self.write_str(["", "()", "null"][style as usize]),
            Kind::BOOL => self.write_str(if value.bits != 0 { "true" } else { "false" }),
            Kind::INT => self.write_str(itoa::Buffer::new().format(value.bits)),
            Kind::NUM => {
                self.afford(21)?;
                self.charge(cost::FORMAT);
                Num(value.bits).write(&mut self.heap.bytes);
                Ok(())
            }
            Kind::CHAR if json => self.write_quoted(value.letter().to_string(), style),
            Kind::CHAR => self.write_str(value.letter().encode_utf8(&mut [0; 4])),
            Kind::TEXT => self.write_quoted(self.str(value).to_owned(), style),
            Kind::ARRAY | Kind::MAP => self.write_items(value, style, depth),
            Kind::POINTER if json => self.write_quoted(self.pointer_name(value).to_owned(), style),
            Kind::POINTER => self.write_spelt(format!("Fn({})", self.pointer_name(value))),
            _ if json => self.write_str("null"),
            Kind::RANGE | Kind::INCLUSIVE => {
                let (ends, dots) =
                    (self.items(value), if value.is(Kind::RANGE) { ".." } else { "..=" });
                let end =
                    if ends[1].bits == i64::MAX { String::new() } else { ends[1].bits.to_string() };
                self.write_spelt(format!("{}{dots}{end}", ends[0].bits))
            }
            _ => self.write_str(value.type_name()),
        }
    }

    fn write_quoted(&mut self, text: String, style: Style) -> Result<()> {
        self.spend(2 * text.len() as u64 / cost::LETTERS)?;
        self.write_spelt(match style {
            Style::Json => serde_json::Value::from(text).to_string(),
            _ => format!("{text:?}"),
        })
    }

    /// Writes text that was put together letter by letter.
    fn write_spelt(&mut self, text: String) -> Result<()> {
        self.spend(3 * cost::FORMAT + text.len() as u64 / cost::LETTERS)?;
        self.write_str(&text)
    }

    fn write_items(&mut self, value: Value, style: Style, depth: u32) -> Result<()> {
        let depth = self.descend(depth)?;
        let (style, open, comma, colon) = match style {
            Style::Json => (style, "{", ",", ":"),
            _ => (Style::Debug, "#{", ", ", ": "),
        };
        let entries = if value.is_map() { self.sorted_entries(value)? } else { Vec::new() };
        self.write_str(if value.is_map() { open } else { "[" })?;
        for index in 0..self.len(value) {
            self.write_str(if index > 0 { comma } else { "" })?;
            let item = match entries.get(index) {
                Some(&(key, item)) => {
                    self.write_nested(key.text(), style, depth)?;
                    self.write_str(colon)?;
                    item
                }
                None => self.items(value)[index],
            };
            self.write_nested(item, style, depth)?;
        }
        self.write_str(if value.is_map() { "}" } else { "]" })
    }

    /// A value's text, outside the heap.
    pub fn show(&mut self, value: Value, style: Style) -> Result<String> {
        let start = self.begin();
        let written = self.write(value, style);
        let text =
            written.map(|()| String::from_utf8_lossy(&self.heap.bytes[start..]).into_owned());
        self.heap.bytes.truncate(start);
        text.inspect(|text| self.charge(text.len() as u64 / cost::LETTERS))
    }

    /// The name of the function that a pointer names.
    pub fn pointer_name(&self, pointer: Value) -> &str {
        match self.items(pointer)[0] {
            name if name.is(Kind::TEXT) => self.str(name),
            callee => self.code.callee(callee).map_or("?", |callee| &callee.name),
        }
    }
}
