//! Programs as files: a main file, and what it imports from its folder or from the stock ones.

use crate::codec::text;
use crate::script::Program;
use crate::sim::{Api, stock_program};
use std::path::{Component, Path};

/// The largest program file, in MiB. The compiler has a lower limit of its own.
const FILE_LIMIT: u64 = 1;

/// Why a program cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    /// Its file cannot be read.
    #[error(transparent)]
    File(#[from] text::FileError),
    /// It does not compile.
    #[error(transparent)]
    Source(#[from] crate::script::Error),
}

/// Compiles a file, which messages call `name`. If there is no such file, the stock program of
/// that name will do.
pub fn open_program(file: &Path, name: &str) -> Result<Program<Api>, ProgramError> {
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let stock = file.to_str().filter(|_| file.extension().is_none() && !file.is_file());
    let text = match stock.and_then(stock_program) {
        Some(text) => text.into(),
        None => text::read(file, FILE_LIMIT)?,
    };
    Ok(Program::compile(name, &text, |name| import(folder, name))?)
}

/// A file of the folder comes before a stock program of the same name.
fn import(folder: &Path, name: &str) -> Result<String, String> {
    const OUTSIDE: &str = "a program may import only from its own folder and below";
    if !Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    {
        return Err(OUTSIDE.into());
    }
    let path = folder.join(format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(name)));
    if let Some(text) = stock_program(name).filter(|_| !path.exists()) {
        return Ok(text.into());
    }
    // A link could lead out of the folder too.
    let real =
        |path: &Path| path.canonicalize().map_err(|error| format!("{}: {error}", path.display()));
    if !real(&path)?.starts_with(real(folder)?) {
        return Err(OUTSIDE.into());
    }
    text::read(&path, FILE_LIMIT).map_err(|error| error.to_string())
}
