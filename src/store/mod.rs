//! A results folder: its files, its checkpoint, and how they change.

pub mod checkpoint;
pub mod folder;
pub mod identity;
pub mod migrate;
pub mod output;
pub mod stored;
