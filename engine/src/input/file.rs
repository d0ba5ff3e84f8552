//! Files of limited size, in the encodings that editors and spreadsheets save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};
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
    let name = path.display().to_string();
    let text = decode(&bytes, &name)?;
    Ok(Source { name, text })
}

/// The text of a stream such as standard input.
pub fn read_stream(stream: impl Read, name: &str, limit: u64) -> Result<String> {
    let bytes = read_at_most(stream, name, limit)?;
    decode(&bytes, name)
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

fn decode(bytes: &[u8], name: &str) -> Result<String> {
    // Excel saves plain CSV in Windows-1252. A byte-order mark overrules either of these.
    let unmarked = str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8);
    let (text, _, is_malformed) = unmarked.decode(bytes);
    if is_malformed || text.contains('\0') {
        let message = format!("`{name}` is not text, or is in an encoding that cannot be read");
        return Err(
            Error::input(message).help("check that it is the right file, and save it as UTF-8")
        );
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::decode;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let saved: [Vec<u8>; 5] = [
            "café\r\n".into(),
            "\u{feff}café\r".into(),
            b"caf\xe9\n".into(),
            utf16("\u{feff}café\r\n", u16::to_le_bytes),
            utf16("\u{feff}café\n", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes, "saved").unwrap(), "café\n");
        }
    }

    #[test]
    fn other_bytes_are_refused_with_the_fix() {
        let saved: [Vec<u8>; 5] = [
            utf16("café\n", u16::to_le_bytes),
            utf16("café\n", u16::to_be_bytes),
            b"\xef\xbb\xbfcaf\xe9\n".into(),
            b"\xff\xfec\0a".into(),
            b"PK\x03\x04\x14\0\x06\0".into(),
        ];
        for bytes in saved {
            let error = decode(&bytes, "saved").unwrap_err().to_string();
            assert!(error.contains("save it as UTF-8"), "{error}");
        }
    }
}
