-- | How a shelf is built. This may change in any release.
module Larder.Shelf.Internal (Shelf (..), empty, size, unsafeRows) where

import Larder.Measure

-- | Values kept under keys.
newtype Shelf k a = Shelf [(k, a)]

instance Functor (Shelf k) where
  fmap f (Shelf rows) = Shelf [(k, f a) | (k, a) <- rows]

instance Container (Shelf k) where
  contents (Shelf rows) = map snd rows

instance Weighable a => Weighable (Shelf k a) where
  weigh = totalWeight

-- | A shelf with nothing on it.
empty :: Shelf k a
empty = Shelf []

-- | \(\mathcal{O}(n)\). Count the values on a shelf.
size :: Shelf k a -> Int
size (Shelf rows) = length rows

-- | The rows, in no promised order.
unsafeRows :: Shelf k a -> [(k, a)]
unsafeRows (Shelf rows) = rows
