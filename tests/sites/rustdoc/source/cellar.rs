//! Keeps wine.

use std::ops::Deref;

/// Wine in glass.
pub struct Bottles((u8, u8));

impl Bottles {
    /// Puts the oldest first.
    pub fn sort(&mut self) {}
}

impl Deref for Bottles {
    type Target = (u8, u8);

    fn deref(&self) -> &(u8, u8) {
        &self.0
    }
}

/// Holds bottles on their sides.
pub struct Rack(Bottles);

impl Deref for Rack {
    type Target = Bottles;

    fn deref(&self) -> &Bottles {
        &self.0
    }
}

impl Add for Rack {
    fn add(&mut self, _year: u8) {}
}

/// Can be put into words.
pub trait Describe {
    /// Says what it is.
    fn describe(&self) -> String {
        String::new()
    }
}

impl<T> Describe for T {}

/// Has a number of bottles.
pub trait Count {
    /// Counts them.
    fn count(&self) -> usize {
        0
    }
}

impl Count for Rack {}

impl dyn Count {
    /// Says whether there are none.
    pub fn is_dry(&self) -> bool {
        self.count() == 0
    }
}

/// Takes more bottles.
pub trait Add: Count {
    /// Puts one in.
    fn add(&mut self, year: u8);
}

/// A box for the road.
pub struct Crate<T>(T);

/// Says where a crate goes.
pub struct Tag;

impl Crate<Tag> {
    /// Makes a crate with a tag on it.
    pub fn tagged() -> Self {
        Crate(Tag)
    }
}

impl From<Tag> for Crate<Tag> {
    fn from(tag: Tag) -> Self {
        Crate(tag)
    }
}

impl From<Rack> for String {
    fn from(_: Rack) -> Self {
        String::new()
    }
}

impl From<Rack> for u32 {
    fn from(_: Rack) -> Self {
        0
    }
}

impl From<Rack> for [u8; 2] {
    fn from(_: Rack) -> Self {
        [0, 0]
    }
}

/// A crate that is ready to go.
pub type Parcel = Crate<Tag>;

/// Prints the wine list.
pub fn print() {}

/// Prints a label.
#[macro_export]
macro_rules! print {
    () => {};
}

mod glass {
    /// Holds wine at the table.
    pub struct Flask;

    impl Flask {
        /// Fills a glass.
        pub fn pour(&self) {}
    }

    impl crate::Count for Flask {}
}

pub use glass::Flask as Carafe;
