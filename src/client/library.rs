//! The designs that the player keeps, one file each, in a folder.
//!
//! A design is known by its name, whatever its case. Its file is named after it when it is first
//! saved, and the player may rename that or add others by hand.

use super::settings::make_folder_for;
use crate::codec::home;
use crate::codec::text::{self, FileError};
use crate::rules::Design;
use std::path::{Path, PathBuf};

/// A design, and the file that it is in.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    /// As it was read.
    pub design: Design,
    /// Where.
    pub file: PathBuf,
}

/// What the folder held when it was last read.
#[derive(Clone, Default)]
pub struct Library {
    folder: Option<PathBuf>,
    /// In order of name.
    pub kept: Vec<Kept>,
    /// What is wrong with each file that is not a design.
    pub broken: Vec<FileError>,
}

/// Whether two names are those of one design.
pub fn same_name(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

/// The files of a folder that have an extension, in order, less the hidden ones that editors leave.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, FileError> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let fault = |error| FileError::new(folder.display(), format!("cannot be read: {error}"));
    let entries = folder.read_dir().map_err(fault)?.flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<_> = shown.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension)));
    files.sort();
    Ok(files)
}

/// A file that does not exist yet, in one of the player's folders, which is made if need be.
pub fn new_file(folder: Option<&Path>, stem: &str, extension: &str) -> Result<PathBuf, FileError> {
    let folder =
        folder.ok_or_else(|| FileError::new(stem, "there is no data folder; set REDLAMP_HOME"))?;
    let stems = [stem.into()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    let mut files = stems.map(|stem| folder.join(format!("{stem}.{extension}")));
    let file = files.find(|file| !file.exists()).expect("numbers never end");
    make_folder_for(&file).map(|()| file)
}

/// A name as the stem of a file that is safe on any system.
fn stem(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    // Windows keeps these names for devices.
    let devices = ["", "con", "prn", "aux", "nul", "com", "lpt"];
    let taken = devices.contains(&stem.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    if taken { format!("robot-{stem}").trim_end_matches('-').into() } else { stem }
}

impl Library {
    /// The one in the player's data folder.
    pub fn of_player() -> Self {
        home::data().map_or_else(Self::default, |home| Self::open(home.join("designs")))
    }

    /// The one in a folder, which need not exist yet.
    pub fn open(folder: PathBuf) -> Self {
        let mut library = Self { folder: Some(folder), ..Self::default() };
        library.refresh();
        library
    }

    /// Reads the folder again.
    pub fn refresh(&mut self) {
        (self.kept, self.broken) = Default::default();
        let files = self.folder.as_ref().map_or(Ok(Vec::new()), |folder| files_in(folder, "toml"));
        for file in files.map_err(|error| self.broken.push(error)).unwrap_or_default() {
            match Design::open(&file) {
                Ok(design) => self.kept.push(Kept { design, file }),
                Err(error) => self.broken.push(error),
            }
        }
        self.kept.sort_by_cached_key(|kept| kept.design.name.to_lowercase());
    }

    /// The player's designs, and then the stock ones.
    pub fn designs(&self) -> impl Iterator<Item = &Design> {
        self.kept.iter().map(|kept| &kept.design).chain(Design::stock())
    }

    /// A name like this one that no design has.
    pub fn free_name(&self, name: &str) -> String {
        let base: String = name.trim().chars().take(crate::rules::design::NAME_LIMIT - 5).collect();
        let numbered = (2..).map(|number| format!("{base} {number}"));
        let is_free = |name: &String| !self.designs().any(|design| same_name(&design.name, name));
        [name.trim().into()].into_iter().chain(numbered).find(is_free).expect("numbers never end")
    }

    /// Writes a design over one of the files, or else to a new one. Gives the file.
    pub fn save(&mut self, design: &Design, over: Option<&Path>) -> Result<PathBuf, FileError> {
        let new = || new_file(self.folder.as_deref(), &stem(&design.name), "toml");
        let file = over.map_or_else(new, |file| Ok(file.into()))?;
        text::write(&file, design.to_toml().as_bytes())?;
        self.refresh();
        Ok(file)
    }

    /// Removes one of the files.
    pub fn delete(&mut self, file: &Path) -> Result<(), FileError> {
        let removed = std::fs::remove_file(file);
        self.refresh();
        removed
            .map_err(|error| FileError::new(file.display(), format!("cannot be deleted: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_the_folder_or_takes_the_file_of_another() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("designs");
        let mut library = Library::open(folder.clone());
        let names =
            ["../up", "/up", "..\\up", "Up", "..", "戦車", "Ёж", "CON", "com1", "a \"b\" 'c'"];
        for name in names {
            let design = Design { name: name.into(), ..Design::stock()[0].clone() };
            let file = library.save(&design, None).unwrap();
            assert_eq!(file.parent(), Some(&*folder));
            assert!(!["con", "com1"].iter().any(|&device| file.file_stem().unwrap() == device));
            assert_eq!(Design::open(&file).unwrap(), design);
        }
        assert_eq!(Library::open(folder).kept.len(), names.len());
        assert_eq!(
            [" up", "Warden", "Down"].map(|n| library.free_name(n)),
            ["up 2", "Warden 2", "Down"]
        );
    }

    #[test]
    fn a_broken_file_is_listed_with_its_cause_and_never_written_over() {
        let home = tempfile::tempdir().unwrap();
        let broken = home.path().join("mine.toml");
        std::fs::write(&broken, "version = 1\nnmae = 'Mine'").unwrap();
        std::fs::write(home.path().join("notes.txt"), "no design").unwrap();
        let mut library = Library::open(home.path().into());
        let design = Design { name: "Mine".into(), ..Design::stock()[0].clone() };
        assert_ne!(library.save(&design, None).unwrap(), broken);
        let [error] = &library.broken[..] else { panic!("{:?}", library.broken) };
        assert!(error.line == Some(2) && error.cause.contains("nmae"), "{error}");
    }
}
