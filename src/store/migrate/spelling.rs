//! Text that earlier releases spelled or read in another way.

/// A policy's `spec` as it goes into a key. To name ReLU changes no move, and stored keys are of
/// specs that could not name it.
pub fn spec_in_keys(spec: &str) -> String {
    spec.replace(", activation = \"relu\"", "")
}

/// Whether all the lists under `pegs` are one position, in an experiment file of this `format`.
pub fn has_one_position(format: u64) -> bool {
    format == 1
}

/// Whether `name`, which is a setting, was none in an experiment file of this `format`.
pub fn was_free_for_sets(name: &str, format: u64) -> bool {
    format == 1 && ["slip", "opening", "puzzles"].contains(&name.to_lowercase().as_str())
}
