//! Programs as files: a main file, and what it imports from its folder or from the stock ones.

use crate::ai::{Bot, Brought, shipped_bot};
use crate::codec::text::{self, FileError};
use crate::rules::Design;
use crate::script::{Interface, Program};
use crate::sim::{Api, stock_program};
use std::path::{Component, Path, PathBuf};

/// The largest program file, in MiB. The compiler has a lower limit of its own.
const FILE_LIMIT: u64 = 1;

/// Why a program cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    /// Its file cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// It does not compile.
    #[error(transparent)]
    Source(#[from] crate::script::Error),
}

/// Compiles a file, which messages call `name`. If there is no such file, the stock program of
/// that name will do.
pub fn open_program(file: &Path, name: &str) -> Result<Program<Api>, ProgramError> {
    compile(file, name, stock_program)
}

/// Compiles a bot, and reads the programs and designs whose files it names. If there is no such
/// file, the shipped bot of that name will do.
pub fn open_bot(file: &Path) -> Result<Bot, ProgramError> {
    let (name, folder) = (file.display().to_string(), folder_of(file));
    Bot::new(compile(file, &name, shipped_bot)?, |brought, is_design| {
        let missing = |why| FileError::new(&name, format!("names `{brought}`, but {why}"));
        if is_design {
            return Ok(Brought::Design(
                Design::open(&inside(folder, brought).map_err(missing)?)?.into(),
            ));
        }
        let text = import(folder, brought).map_err(missing)?;
        let path = folder.join(brought);
        let program =
            Program::<Api>::compile(brought, &text, |name| import(folder_of(&path), name))?;
        Ok(Brought::Program(program.source().clone()))
    })
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn compile<I: Interface>(
    file: &Path,
    name: &str,
    shipped: fn(&str) -> Option<&'static str>,
) -> Result<Program<I>, ProgramError> {
    let bare = file.to_str().filter(|_| file.extension().is_none() && !file.is_file());
    let text = match bare.and_then(shipped) {
        Some(text) => text.into(),
        None => text::read(file, FILE_LIMIT)?,
    };
    Ok(Program::compile(name, &text, |name| import(folder_of(file), name))?)
}

/// A file of the folder comes before a stock program of the same name.
fn import(folder: &Path, name: &str) -> Result<String, String> {
    let file = format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(name));
    match stock_program(name).filter(|_| !folder.join(&file).exists()) {
        Some(text) => Ok(text.into()),
        None => text::read(&inside(folder, &file)?, FILE_LIMIT).map_err(|error| error.to_string()),
    }
}

/// The path of a file that is in a folder or below it.
fn inside(folder: &Path, file: &str) -> Result<PathBuf, String> {
    const OUTSIDE: &str = "a program may import only from its own folder and below";
    let mut parts = Path::new(file).components();
    if !parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(OUTSIDE.into());
    }
    // A link could lead out of the folder too.
    let real =
        |path: &Path| path.canonicalize().map_err(|error| format!("{}: {error}", path.display()));
    let path = folder.join(file);
    if real(&path)?.starts_with(real(folder)?) { Ok(path) } else { Err(OUTSIDE.into()) }
}
