//! Bytes at rest: contents that are known by their hash, the cache, and scratch folders.

mod blob;
mod blob_folder;
mod cache;
mod digest;
mod scratch;

pub use blob::{Blob, Files, overlay, take_out, write_folder};
pub use blob_folder::{BlobFolder, Packing};
pub use cache::Cache;
pub use digest::Digest;
pub use scratch::{Scratch, empty_folder, remove_folder};
