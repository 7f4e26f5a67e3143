-- | Shelves. The lazy kind is the default.
module Larder.Shelf (module Larder.Shelf.Lazy) where

import Larder.Shelf.Lazy
