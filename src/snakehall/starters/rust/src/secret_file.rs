//! Keeps a secret for each name, where `snakehall bot` and every starter look for it.
use std::{env, error::Error, fs, io::Write, path::Path, path::PathBuf};

/// A whole class may have copies of this project, so nobody owns this name.
const GUEST_NAME: &str = "{{NAME}}";

/// Returns a path that any disk allows. Its number tells `Ana` from `ana`.
pub fn path_of(name: &str) -> PathBuf {
    let home = env::var_os(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).unwrap_or("/".into());
    let folder = match env::var_os("SNAKEHALL_SECRETS_DIR") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => Path::new(&home).join(".snakehall").join("secrets"),
    };
    let number = name.bytes().fold(0, |sum, byte| (sum * 257 + u64::from(byte)) % 1_000_000_007);
    let letters: String = name.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').take(32).collect();
    folder.join(format!("{letters}_{number}.txt"))
}

/// Returns the name's secret, which is made the first time, and says where it is.
pub fn kept_secret(name: &str) -> Option<String> {
    if name == GUEST_NAME {
        println!("Anyone may use this name. To keep one for yourself, give it: see README.md.");
        return None;
    }
    let path = path_of(name);
    match read_or_make(&path) {
        Ok(secret) => {
            println!("The secret of {name} is kept in {}", path.display());
            Some(secret)
        }
        Err(error) => {
            println!("Cannot keep a secret in {} ({error}).", path.display());
            println!("Anyone may take this name, unless you give a secret after it.");
            None
        }
    }
}

fn read_or_make(path: &Path) -> Result<String, Box<dyn Error>> {
    let kept = if path.exists() { fs::read_to_string(path)? } else { String::new() };
    if !kept.trim().is_empty() {
        return Ok(kept.trim().into());
    }
    let random = getrandom::u64().map_err(|error| error.to_string())?;
    let secret = format!("{:012x}", random >> 16);
    fs::create_dir_all(path.parent().ok_or("no folder")?)?;
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create(true).truncate(true).open(path)?;
    writeln!(file, "{secret}")?;
    Ok(secret)
}
