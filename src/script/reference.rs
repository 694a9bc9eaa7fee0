//! Tables for the documentation, in Markdown, made from the rows that the machine charges by.

use super::{Interface, SystemCall, cost, library};

fn table(header: &[&str], rows: impl Iterator<Item = String>) -> String {
    let top = format!("| {} |\n{}|\n", header.join(" | "), "|---".repeat(header.len()));
    [top].into_iter().chain(rows.map(|row| format!("| {row} |\n"))).collect()
}

/// A host's system calls, with their costs.
pub fn system_calls(calls: &[SystemCall]) -> String {
    let rows = calls.iter().map(|call| {
        format!("`{}({})` | {} | {}", call.name, call.parameters.join(", "), call.cost, call.doc)
    });
    table(&["Call", "Cost", "Does"], rows)
}

/// A host's system calls and handlers. Each section is a title, and how many calls come under it.
pub fn interface<I: Interface>(sections: &[(&str, usize)]) -> String {
    let (mut rest, mut text) = (I::CALLS, String::new());
    for &(title, count) in sections {
        let rows = rest.split_off(..count).unwrap_or_default();
        text += format!("### {title}\n\n{}\n", system_calls(rows)).as_str();
    }
    format!("{text}### Handlers\n\n{}", handlers::<I>())
}

/// A host's handlers.
pub fn handlers<I: Interface>() -> String {
    let rows = I::HANDLERS
        .iter()
        .map(|it| format!("`{}({})` | {}", it.name, it.parameters.join(", "), it.doc));
    table(&["Handler", "Runs when"], rows)
}

/// The language's own costs, limits and standard functions.
pub fn language() -> String {
    fn figures<T: std::fmt::Display>(header: [&str; 2], rows: &[(T, &str)]) -> String {
        table(&header, rows.iter().map(|(figure, doc)| format!("{} | {figure}", doc.trim())))
    }
    let mut text = format!(
        "### Operations\n\n{}\n{}\n### Limits\n\n{}",
        figures(["Operation", "Cost"], cost::COSTS),
        figures(["Work that grows with data", "For a cost of 1"], cost::RATES),
        figures(["Limit", "At most"], cost::LIMITS),
    );
    for (title, rows) in library::SECTIONS {
        let rows = rows.iter().filter(|row| !row.doc.is_empty()).map(|row| {
            format!(
                "`{}` | {} | {}",
                row.signatures.replace("; ", "` `").replace('|', "\\|"),
                row.cost,
                row.doc
            )
        });
        text += &format!("\n### {title}\n\n{}", table(&["Function", "Cost", "Does"], rows));
    }
    text
}
