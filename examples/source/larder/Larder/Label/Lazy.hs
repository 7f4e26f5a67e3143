-- | Labels that are written a piece at a time.
module Larder.Label.Lazy (Label, pack, toStrict, fromStrict) where

import qualified Larder.Label as Strict

-- | The words on a jar, in pieces.
newtype Label = Label [Strict.Label]

-- | Write a label.
pack :: String -> Label
pack = fromStrict . Strict.pack

-- | Join the pieces.
toStrict :: Label -> Strict.Label
toStrict (Label pieces) = mconcat pieces

-- | Make a label of one piece.
fromStrict :: Strict.Label -> Label
fromStrict = Label . pure
