//! Reading and writing the text files that people keep, and saying where one is wrong.

use std::fmt;
use std::io::{Read, Write};
use std::path::Path;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    /// The file, as the user named it.
    pub file: String,
    /// The line, from 1, if the fault has one.
    pub line: Option<u32>,
    /// The cause.
    pub cause: String,
}

impl FileError {
    /// A fault of the file as a whole.
    pub fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None, cause: cause.to_string() }
    }

    /// A fault on one line, counted from 1.
    pub fn at(file: impl fmt::Display, line: u32, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(file, cause) }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// Reads a UTF-8 file of at most `limit_mib` MiB, less any byte-order mark.
pub fn read(path: &Path, limit_mib: u64) -> Result<String, FileError> {
    let fault = |cause: String| FileError::new(path.display(), cause);
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take((limit_mib << 20) + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > limit_mib << 20 {
        return Err(fault(format!("is larger than the limit of {limit_mib} MiB")));
    }
    let text = str::from_utf8(&bytes)
        .map_err(|error| fault(format!("is not UTF-8 text ({error}); save it as UTF-8")))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Writes a file whole or not at all, so a crash or a full disk spares the old one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let attempt = || -> std::io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Made like any other file, so that it gets the user's usual permissions.
        let mut draft = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |draft| std::fs::File::create_new(draft))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(|error| FileError::new(path.display(), format!("cannot be written: {error}")))
}
