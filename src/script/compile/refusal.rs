//! Saying why a name is refused, and what may have been meant.

use super::{Compiler, Result, spot};
use crate::script::code::{MAIN_FILE, PRELUDE, Spot};
use crate::script::error::kind;
use crate::script::{Error, Handler};
use std::collections::BTreeSet;

/// Rhai's standard functions that a robot does without, and why.
const LEFT_OUT: [(&[&str], &str); 4] = [
    (&["eval"], "a program is compiled once, before it runs"),
    (&["timestamp", "elapsed", "sleep"], "a program has no clock"),
    (&["blob", "to_blob", "as_string"], "there are no blobs, so use an array"),
    (
        &["get_fn_metadata_list"],
        "a program cannot list its functions, but `is_def_fn` tests for one",
    ),
];

/// The first of the known names that are nearest, if it is within a slip or two of the fingers.
fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = Some(name).filter(|name| name.len() <= 64)?.to_lowercase();
    let near = known.filter(|it| it.len().abs_diff(name.len()) <= 4);
    let (slips, best) = near
        .map(|it| (strsim::osa_distance(&name, &it.to_lowercase()), it))
        .min_by_key(|it| it.0)?;
    (slips <= (name.len() + 1) / 3).then_some(best)
}

/// A question to end a message with, or nothing.
pub fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(name, known).map_or_else(String::new, |best| format!(". Did you mean `{best}`?"))
}

impl Compiler {
    /// Why nothing takes this call. A method's receiver is not among the `count`.
    pub(super) fn no_callee(&self, at: Spot, callee: u32, count: usize, method: bool) -> Error {
        let (code, receiver) = (&self.code, usize::from(method));
        let callee = &code.callees[callee as usize];
        let name = &callee.name;
        let own = callee
            .functions
            .iter()
            .map(|&id| &code.functions[id as usize])
            .filter(|it| method || it.receiver.is_none());
        let standard = callee.overloads.all().iter().map(|it| it.count);
        let outside = standard
            .chain(callee.calls.iter().map(|&it| code.calls[usize::from(it)].parameters.len()));
        let counts: BTreeSet<_> = (own.map(|it| it.entry.parameters.into()))
            .chain(outside.filter_map(|count| count.checked_sub(receiver)))
            .collect();
        let message = if let Some((_, why)) =
            LEFT_OUT.iter().find(|(names, _)| names.contains(&name.as_str()))
        {
            format!("`{name}` is left out of the language: {why}")
        } else if !counts.is_empty() {
            let counts = counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
            format!(
                "Function not found: `{name}` takes {counts} argument{}, not {count}",
                if counts == "1" { "" } else { "s" }
            )
        } else if !callee.functions.is_empty()
            || !callee.calls.is_empty()
            || !callee.overloads.all().is_empty()
        {
            format!(
                "Function not found: `{name}` {} called as a method",
                if method { "cannot be" } else { "must be" }
            )
        } else {
            let known = [at.file, PRELUDE]
                .into_iter()
                .flat_map(|file| code.names[usize::from(file)].keys());
            let fields =
                self.fields.iter().filter(|_| method).map(|&it| &*code.literals[it as usize].text);
            format!(
                "Function not found: {name:.80}{}",
                suggest(name, fields.chain(known.map(String::as_str)))
            )
        };
        code.error(at, kind::FUNCTION, message)
    }

    /// Refuses a handler that could never run: one with too many parameters, or a misspelt one.
    pub(super) fn check_handlers(&self, handlers: &[Handler]) -> Result<()> {
        let module = &self.modules[usize::from(MAIN_FILE)];
        for definition in module.functions.values() {
            let name = definition.name.as_str();
            let unused =
                !self.used.contains(&module.callees[name]) && !self.symbols.contains_key(name);
            let message = match handlers.iter().find(|handler| handler.name == name) {
                Some(handler) if unused && definition.params.len() > handler.parameters.len() => {
                    format!(
                        "This handler takes too much: it is called as `{name}({})`",
                        handler.parameters.join(", ")
                    )
                }
                None if unused && name.to_lowercase().starts_with("on") => {
                    let near = nearest(name, handlers.iter().map(|handler| handler.name));
                    let Some(meant) = near.filter(|meant| !module.callees.contains_key(*meant))
                    else {
                        continue;
                    };
                    format!("Nothing calls `{name}`. Did you mean the handler `{meant}`?")
                }
                _ => continue,
            };
            return Err(self.code.error(
                spot(MAIN_FILE, definition.body.start_position()),
                kind::FUNCTION,
                message,
            ));
        }
        Ok(())
    }
}
