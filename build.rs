//! Works out the fingerprint by which two builds know that they can play together.
//!
//! It is a hash of the source that play depends on, and is the same on every system, for either
//! kind of line end, and in debug and release. Rulebooks and maps are left out: they travel.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The parts of src/ that cannot change a match or a packet.
const LOCAL: [&str; 4] = ["cli", "client", "lib.rs", "main.rs"];

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir("src")? {
        let path = entry?.path();
        if !LOCAL.iter().any(|name| path.ends_with(name)) {
            gather(&path, &mut files)?;
        }
    }
    // Paths sort by component, so the order does not depend on the separator.
    files.sort();
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for file in files {
        for byte in fs::read(file)?.into_iter().filter(|&byte| byte != b'\r') {
            // FNV-1a: the standard library's hashers may change between compilers.
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=REDLAMP_FINGERPRINT={hash:016x}");
    Ok(())
}

/// Adds the Rust files at or under `path`, passing over the hidden ones that editors leave.
fn gather(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            gather(&entry?.path(), files)?;
        }
    } else if !hidden && path.extension().is_some_and(|extension| extension == "rs") {
        files.push(path.to_owned());
    }
    Ok(())
}
