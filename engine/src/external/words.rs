//! Splitting a command into its program and arguments.

/// The words of `command` by the custom of this system, or `None` if a quote is left open.
pub fn split(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) {
        split_keeping_backslashes(command)
    } else {
        shlex::split(command)
    }
}

/// Quotes of either kind hold a word together, and nothing else is special: on Windows a backslash
/// separates folders.
fn split_keeping_backslashes(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut rest = command.chars();
    while let Some(character) = rest.next() {
        if matches!(character, '"' | '\'') {
            let (quoted, after) = rest.as_str().split_once(character)?;
            word.get_or_insert_default().push_str(quoted);
            rest = after.chars();
        } else if character.is_ascii_whitespace() {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(character);
        }
    }
    words.extend(word);
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let cases: [(&str, &[&str]); 5] = [
            (r" py  .\new\p.py ", &["py", r".\new\p.py"]),
            (r"\\server\share\p.exe", &[r"\\server\share\p.exe"]),
            (
                r#""C:\My Tools\p.exe" "C:\O'Neil\" -v"#,
                &[r"C:\My Tools\p.exe", r"C:\O'Neil\", "-v"],
            ),
            (r"p --in='a b\c' ''", &["p", r"--in=a b\c", ""]),
            ("", &[]),
        ];
        for (command, words) in cases {
            assert_eq!(split_keeping_backslashes(command).unwrap(), words);
        }
        assert_eq!(split_keeping_backslashes(r"p 'C:\open"), None);
    }

    #[test]
    fn only_on_windows_is_a_backslash_no_escape() {
        let expected: &[&str] = if cfg!(windows) {
            &[r"a\", "b"]
        } else {
            &["a b"]
        };
        assert_eq!(split(r"a\ b").unwrap(), expected);
    }
}
