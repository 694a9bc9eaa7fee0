//! Designs as a bot gives them: a stock name, a file that it brings, or a map laid out as a file is.

use super::Brought;
use super::turn::{Outcome, Turn};
use crate::rules::Design;
use crate::script::measures::refused;
use crate::script::{Exception, Plain, Value, Values};

/// The most bytes in a design's map, and what reading one costs.
const SIZE_LIMIT: u32 = 8 << 10;
const READING: u32 = 2000;

/// A value as a design file has it. Going by way of text gives maps and files one reader, and the
/// same messages.
fn written(value: &Plain) -> String {
    match value {
        Plain::Int(int) => int.to_string(),
        Plain::Num(number) => number.to_string(),
        Plain::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
        Plain::Bool(truth) => truth.to_string(),
        Plain::Map(_) => format!("{{ {} }}", fields(value).join(", ")),
        _ => "[]".into(),
    }
}

/// Each field of a map that is not `()`, as `key = value`.
fn fields(map: &Plain) -> Vec<String> {
    let Plain::Map(map) = map else { return Vec::new() };
    let bare =
        |key: &str| !key.is_empty() && key.chars().all(|it| it.is_ascii_alphabetic() || it == '_');
    let key = |key: &str| if bare(key) { key.into() } else { written(&key.into()) };
    let given = map.iter().filter(|(name, value)| **value != Plain::Unit && *name != "version");
    given.map(|(name, value)| format!("{} = {}", key(name), written(value))).collect()
}

impl Turn<'_> {
    /// A design, which the rules may yet find impossible.
    pub fn design(&self, value: Value, values: &mut Values) -> Outcome<Design> {
        if value.is_map() {
            values.charge(READING);
            let text =
                format!("version = 1\n{}", fields(&values.export(value, SIZE_LIMIT)?).join("\n"));
            let wrong = |fault: crate::codec::text::FileError| {
                refused(format!("In the design: {}", fault.cause))
            };
            return Design::parse("", &text).map_err(wrong);
        }
        let name = values
            .text(value)
            .map_err(|_| Exception::mismatch("a design: a map or a name", value))?;
        if let Some(Brought::Design(design)) = self.bot.files.get(name) {
            return Ok(Design::clone(design));
        }
        Design::named(name).cloned().ok_or_else(|| {
            let stock: Vec<_> = Design::stock().iter().map(|design| design.name.as_str()).collect();
            refused(format!(
                "`{name:.40}` is not one of {}, nor a .toml file that the bot names in full",
                stock.join(", ")
            ))
        })
    }

    /// One that can be built.
    pub fn possible_design(&self, value: Value, values: &mut Values) -> Outcome<Design> {
        let design = self.design(value, values)?;
        match design.flaws(&self.view.researched_rules()).first() {
            Some(flaw) => Err(refused(format!("{:.40} cannot be built: {flaw}", design.name))),
            None => Ok(design),
        }
    }
}
