-- | Shelves whose values are worked out when they are needed.
module Larder.Shelf.Lazy (Shelf, empty, size, insert, insertWith, fetch, (!), fromList) where

import Larder.Shelf.Internal

infixl 9 !

-- | Put a value on the shelf under a key.
insert :: Ord k => k -> a -> Shelf k a -> Shelf k a
insert = insertWith const

-- | Put a value on the shelf, combining it with any that is there.
--
-- @since 1.2.8
insertWith
  :: Ord k
  => (a -> a -> a) -- ^ Combines the newcomer with the incumbent
  -> k
  -> a
  -> Shelf k a
  -> Shelf k a
insertWith f k a shelf@(Shelf rows) =
  Shelf ((k, maybe a (f a) (fetch k shelf)) : filter ((/= k) . fst) rows)

-- | Look for the value under a key.
fetch :: Eq k => k -> Shelf k a -> Maybe a
fetch k (Shelf rows) = lookup k rows

-- | Like 'fetch', but a missing key is an error.
(!) :: Eq k => Shelf k a -> k -> a
shelf ! k = maybe (error "not on the shelf") id (fetch k shelf)

-- | Stock a shelf from pairs of keys and values.
fromList :: Ord k => [(k, a)] -> Shelf k a
fromList = foldr (uncurry insert) empty
