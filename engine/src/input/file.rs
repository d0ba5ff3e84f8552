//! Files of limited size, in the encodings that editors and spreadsheets save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result, Source};

const MEBIBYTE: u64 = 1 << 20;

/// The bytes of a file, refused if there are more than `limit`.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
    // This saves reading a large file. A pipe has no length, so the reading checks again.
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    if length > limit {
        return Err(too_large(&name, limit));
    }
    read_at_most(file, &name, limit)
}

/// The text of a file, with `\n` for every line break.
pub fn read_source(path: &Path, limit: u64) -> Result<Source> {
    let bytes = read_bytes(path, limit)?;
    Ok(Source {
        name: path.display().to_string(),
        text: decode(&bytes),
    })
}

/// The text of a stream such as standard input.
pub fn read_stream(stream: impl Read, name: &str, limit: u64) -> Result<String> {
    let bytes = read_at_most(stream, name, limit)?;
    Ok(decode(&bytes))
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
    }
    hexadecimal(&hasher.finalize())
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read_at_most(stream: impl Read, name: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // One byte more tells a stream that is too long from one that just fits.
    stream
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| unreadable(name, &cause))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(name, limit));
    }
    Ok(bytes)
}

fn unreadable(name: &str, cause: &std::io::Error) -> Error {
    Error::input(format!("cannot read `{name}`: {cause}"))
        .help("give the path of a file that you may read")
}

fn too_large(name: &str, limit: u64) -> Error {
    let mebibytes = limit / MEBIBYTE;
    let advice = format!("the limit is {mebibytes} MiB; check that this is the right file");
    Error::input(format!("`{name}` is too large")).help(advice)
}

fn decode(bytes: &[u8]) -> String {
    // A byte-order mark overrules the guess.
    let (text, _, _) = guess_encoding(bytes).decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // UTF-16 shows itself by the zero half of its first letter.
    if let [first, second, ..] = *bytes {
        if first != 0 && second == 0 {
            return UTF_16LE;
        }
        if first == 0 && second != 0 {
            return UTF_16BE;
        }
    }
    if std::str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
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
