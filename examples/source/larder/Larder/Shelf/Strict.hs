-- | Shelves whose values are worked out as they are put away.
module Larder.Shelf.Strict (Shelf, empty, size, insert) where

import Larder.Shelf.Internal
import qualified Larder.Shelf.Lazy as Lazy

-- | Put a value on the shelf under a key.
insert :: Ord k => k -> a -> Shelf k a -> Shelf k a
insert k a = a `seq` Lazy.insert k a
