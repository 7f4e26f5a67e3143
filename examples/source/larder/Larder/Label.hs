-- | Labels that are written all at once.
module Larder.Label (Label, pack, unpack, shout, shout_twice, banner) where

-- | The words on a jar.
newtype Label = Label String

instance Semigroup Label where
  Label a <> Label b = Label (a ++ b)

instance Monoid Label where
  mempty = Label ""

-- | Write a label.
pack :: String -> Label
pack = Label

-- | Read a label.
unpack :: Label -> String
unpack (Label text) = text

-- | Add exclamation marks.
shout, shout_twice :: Label -> Label
shout = (<> Label "!")
shout_twice = shout . shout

-- | Markup such as @\<script\>alert(1)\<\/script\>@ stays text, and
-- [this link](javascript:alert%281%29) leads nowhere.
banner :: Label -> [Label]
banner = replicate 3
