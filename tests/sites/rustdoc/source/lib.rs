//! Keeps track of food.

/// Holds items in order.
pub struct Shelf<T> {
    /// What is written on it.
    pub label: String,
    items: Vec<T>,
}

impl<T> Shelf<T> {
    /// The most that a shelf holds.
    pub const LIMIT: usize = 12;

    /// Makes an empty shelf.
    pub fn new() -> Self {
        Shelf { label: String::new(), items: Vec::new() }
    }

    /// Copies the item at a position.
    pub fn fetch(&self, position: usize) -> Option<T>
    where
        T: Clone,
    {
        self.items.get(position).cloned()
    }

    pub fn insert(&mut self, item: T) {
        self.items.push(item)
    }

    /// Counts the items.
    #[must_use]
    pub fn size(&self) -> usize {
        self.items.len()
    }

    /// Walks along the shelf.
    #[deprecated(since = "0.2.0", note = "use fetch")]
    pub fn walk(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }
}

impl Weigh for Shelf<u32> {
    type Amount = u32;

    fn weigh(&self) -> u32 {
        self.items.iter().sum()
    }
}

/// Has a weight.
pub trait Weigh {
    /// What the scales show.
    type Amount;

    /// Puts it on the scales.
    fn weigh(&self) -> Self::Amount;
}

impl Weigh for u8 {
    type Amount = u8;

    fn weigh(&self) -> u8 {
        *self
    }
}

/// A shelf of names.
pub type Names = Shelf<String>;

/// Reads a weight.
#[must_use]
pub fn parse_grams(text: &str) -> Option<u32> {
    text.parse().ok()
}

/// Makes a shelf.
#[macro_export]
macro_rules! shelf {
    () => {
        $crate::Shelf::new()
    };
}

/// Ways to measure.
pub mod units {
    /// How food is measured.
    pub enum Unit {
        /// By weight.
        Grams(u32),
        Pinch,
        /// By the box.
        Boxes {
            /// How many.
            count: u8,
        },
    }

    /// Grams in a pound.
    #[deprecated(note = "go metric")]
    pub const POUND: u32 = 454;
}
