//! Files of limited size, in the encodings that editors and spreadsheets save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result, Source};

/// The bytes of a file, refused if there are more than `limit`.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
    if file.metadata().is_ok_and(|about| about.len() > limit) {
        return Err(too_large(&name, limit));
    }
    bounded(file, &name, limit)
}

/// The text of a file, with `\n` for every line break.
pub fn read_source(path: &Path, limit: u64) -> Result<Source> {
    Ok(Source {
        name: path.display().to_string(),
        text: decode(&read_bytes(path, limit)?),
    })
}

/// The text of a stream such as standard input.
pub fn read_stream(stream: impl Read, name: &str, limit: u64) -> Result<String> {
    Ok(decode(&bounded(stream, name, limit)?))
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let hash = parts
        .into_iter()
        .fold(Sha256::new(), Sha256::chain_update)
        .finalize();
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn bounded(stream: impl Read, name: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| unreadable(name, &cause))?;
    if bytes.len() as u64 > limit {
        Err(too_large(name, limit))
    } else {
        Ok(bytes)
    }
}

fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot read `{name}`: {cause}"))
        .help("give the path of a file that you may read")
}

fn too_large(name: &str, limit: u64) -> Error {
    Error::input(format!("`{name}` is too large")).help(format!(
        "the limit is {} MiB; check that this is the right file",
        limit >> 20
    ))
}

fn decode(bytes: &[u8]) -> String {
    // Without a byte-order mark, UTF-16 shows itself by the zero half of its first letter.
    let encoding: &Encoding = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    encoding
        .decode(bytes)
        .0
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let saved: [Vec<u8>; 7] = [
            "café\r\n".into(),
            "\u{feff}café\r".into(),
            b"caf\xe9\n".into(),
            utf16("\u{feff}café\r\n", u16::to_le_bytes),
            utf16("\u{feff}café\n", u16::to_be_bytes),
            utf16("café\n", u16::to_le_bytes),
            utf16("café\n", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "café\n");
        }
    }
}
