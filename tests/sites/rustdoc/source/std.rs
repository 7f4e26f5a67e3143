//! A stand-in for the standard library, with the sorts of page that only it has.
#![feature(no_core, rustc_attrs, rustdoc_internals, staged_api)]
#![allow(internal_features)]
#![no_core]
#![stable(feature = "first", since = "1.0.0")]

/// Several values of any types.
#[rustc_doc_primitive = "tuple"]
mod tuple_docs {}

/// Picks a branch.
#[doc(keyword = "match")]
mod match_docs {}

/// Not settled yet.
#[unstable(feature = "trial", issue = "none")]
pub mod trial {
    /// May change.
    #[unstable(feature = "trial", issue = "none")]
    pub struct Draft;
}
