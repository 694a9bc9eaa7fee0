//! Where a player's files are kept. `REDLAMP_HOME` replaces both folders.

use directories::ProjectDirs;
use std::path::{Path, PathBuf};

/// The folder for settings, which may not exist yet.
pub fn settings() -> Option<PathBuf> {
    folder(ProjectDirs::config_dir)
}

/// The folder for everything else that a player keeps, which may not exist yet.
pub fn data() -> Option<PathBuf> {
    folder(ProjectDirs::data_dir)
}

fn folder(pick: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    let replaced = std::env::var_os("REDLAMP_HOME").filter(|home| !home.is_empty());
    replaced
        .map(PathBuf::from)
        .or_else(|| Some(pick(&ProjectDirs::from("", "", "redlamp")?).into()))
}
