//! A stand-in for the standard library, with the sorts of page that only it has.
#![feature(lang_items, no_core, rustc_attrs, rustdoc_internals, staged_api)]
#![allow(internal_features)]
#![no_core]
#![rustc_coherence_is_core]
#![stable(feature = "first", since = "1.0.0")]

/// Several values of any types.
#[rustc_doc_primitive = "tuple"]
mod tuple_docs {}

/// Values in a row.
#[rustc_doc_primitive = "slice"]
mod slice_docs {}

/// An address.
#[rustc_doc_primitive = "pointer"]
mod pointer_docs {}

#[lang = "pointee_sized"]
trait PointeeSized {}
#[lang = "meta_sized"]
trait MetaSized: PointeeSized {}
#[lang = "sized"]
trait Sized: MetaSized {}

impl<T> [T] {
    /// Puts the least first.
    #[stable(feature = "first", since = "1.0.0")]
    pub fn sort() {}
}

impl<T> *const T {
    /// Says whether it points nowhere.
    #[stable(feature = "first", since = "1.0.0")]
    pub fn is_null() {}
}

impl<T> *mut T {
    /// Says whether it points nowhere.
    #[stable(feature = "first", since = "1.0.0")]
    pub fn is_null() {}
}

/// Picks a branch.
#[doc(keyword = "match")]
mod match_docs {}

/// Not settled yet.
#[unstable(feature = "trial", issue = "none")]
pub mod trial {
    /// May change.
    #[unstable(feature = "trial", issue = "none")]
    pub struct Draft;

    /// Will stay.
    #[stable(feature = "first", since = "1.0.0")]
    pub struct Settled;
}

/// Here for good.
#[stable(feature = "first", since = "1.0.0")]
pub mod lasting {
    #[stable(feature = "first", since = "1.0.0")]
    #[doc(inline)]
    pub use crate::trial::Settled;
}
