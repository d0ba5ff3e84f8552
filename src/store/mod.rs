//! A results folder: its files, its checkpoint, how they change, and how older ones are opened.

pub mod checkpoint;
pub mod folder;
pub mod identity;
pub mod migrate;
pub mod output;
