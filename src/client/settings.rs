//! The player's preferences, and the file that keeps them.

use super::keys::{ACTIONS, Bindings};
use crate::codec::text::{self, FileError};
use egui::Key;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

const VERSION: u32 = 1;

/// What the player has chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Whether the pointer at the window's edge pans the view.
    pub edge_pan: bool,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// Which key does what.
    pub keys: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self { edge_pan: true, fullscreen: false, keys: Bindings::default() }
    }
}

/// The file. Whatever it leaves out keeps its usual value.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    version: u32,
    edge_pan: Option<bool>,
    fullscreen: Option<bool>,
    #[serde(default)]
    keys: BTreeMap<String, Spanned<String>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<u32>,
}

/// Makes the folder that a file is to be written in.
pub fn make_folder_for(file: &Path) -> Result<(), FileError> {
    let Some(folder) = file.parent() else { return Ok(()) };
    let fault = |error| FileError::new(folder.display(), format!("cannot be made: {error}"));
    std::fs::create_dir_all(folder).map_err(fault)
}

impl Settings {
    /// Reads a settings file. With no such file, everything has its usual value.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        if !path.exists() {
            return Ok(Self::default());
        }
        // No name or value here depends on case.
        let text = text::read(path, 1)?.to_ascii_lowercase();
        let fault = |at: usize, cause: &str| {
            let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            FileError::at(path.display(), line as u32 + 1, cause)
        };
        let malformed =
            |error: toml::de::Error| fault(error.span().unwrap_or_default().start, error.message());
        let Versioned { version } = toml::from_str(&text).map_err(malformed)?;
        if *version.get_ref() > VERSION {
            let cause =
                format!("settings version {} need a newer release of Redlamp", version.get_ref());
            return Err(fault(version.span().start, &cause));
        }
        let written: Written = toml::from_str(&text).map_err(malformed)?;

        let (mut settings, mut taken) = (Self::default(), Vec::new());
        for (name, value) in &written.keys {
            let (fault, value) =
                (|cause: String| fault(value.span().start, &cause), value.get_ref().trim());
            let listing = ACTIONS.iter().find(|listing| listing.name() == *name);
            let listing =
                listing.ok_or_else(|| fault(format!("there is no action called `{name}`")))?;
            let key = Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(value));
            let key = key.or_else(|| Key::from_name(value));
            let key = key.ok_or_else(|| fault(format!("there is no key called `{value}`")))?;
            let scope = listing.action.scope();
            if taken.iter().any(|&(other, theirs)| other == key && scope.meets(theirs)) {
                return Err(fault(format!("the key `{value}` is given to two actions")));
            }
            taken.push((key, scope));
            settings.keys.bind(listing.action, key);
        }
        settings.edge_pan = written.edge_pan.unwrap_or(settings.edge_pan);
        settings.fullscreen = written.fullscreen.unwrap_or(settings.fullscreen);
        Ok(settings)
    }

    /// Writes a settings file.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let key = |action| Spanned::new(0..0, self.keys.key(action).name().to_owned());
        let written = Written {
            version: VERSION,
            edge_pan: Some(self.edge_pan),
            fullscreen: Some(self.fullscreen),
            keys: ACTIONS.iter().map(|listing| (listing.name(), key(listing.action))).collect(),
        };
        make_folder_for(path)?;
        text::write(path, toml::to_string(&written).expect("settings are plain data").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::keys::Action;

    fn read(text: &str) -> Result<Settings, FileError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), text).unwrap();
        Settings::load(file.path())
    }

    #[test]
    fn settings_come_back_as_they_were_saved() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("new/settings.toml");
        let mut settings = Settings::load(&path).unwrap();
        assert_eq!(settings, Settings::default());
        settings.edge_pan = false;
        settings.keys.bind(Action::Pan(0, -1), Key::W);
        settings.keys.bind(Action::Pause, Key::Backtick);
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path).unwrap(), settings);
    }

    #[test]
    fn a_file_as_people_type_it_reads_like_a_clean_one() {
        let settings =
            read("\u{feff}Version = 1 \r\n\r\n[Keys]\r\nHOLD = ' f5'  \r\nstop = ','\r\n").unwrap();
        assert_eq!(
            [Action::Hold, Action::Stop].map(|a| settings.keys.key(a)),
            [Key::F5, Key::Comma]
        );
        assert!(settings.edge_pan);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_line_and_cause() {
        for (text, line, cause) in [
            ("", 1, "version"),
            ("\nversion = 2\nvolume = 3", 2, "newer release"),
            ("version = 1\nvolume = 3", 2, "volume"),
            ("version = 1\n[keys]\ndance = 'd'", 3, "no action called `dance`"),
            ("version = 1\n[keys]\nhold = 'hyper'", 3, "no key called `hyper`"),
            ("version = 1\n[keys]\nhold = 'k'\nstop = 'K'", 4, "two actions"),
            ("version = 1\n[keys", 2, ""),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
        }
    }
}
