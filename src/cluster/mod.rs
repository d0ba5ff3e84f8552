//! Joining shards, and running them under Slurm.

pub mod merge;
pub mod slurm;
