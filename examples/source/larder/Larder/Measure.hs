{-# LANGUAGE DefaultSignatures, GADTs, PatternSynonyms, TypeFamilies #-}

-- | Weights, dates and what can be measured.
module Larder.Measure where

infixl 6 <+>
infixr 5 :<|

-- | A weight.
newtype Grams = Grams { unGrams :: Int -- ^ The bare number
                      }
  deriving (Eq, Ord)

-- | Days since the larder was stocked.
type Day = Int

-- | What a thing is called.
type Name = String

-- | Something in the larder.
data Item
  = Jar { itemName :: Name, bestBefore :: !Day -- ^ The last good day
        } -- ^ Anything with a lid
  | Loose !Grams (Maybe Name)

-- | Things in a pile.
data Pile a = Floor | a :<| Pile a

-- | A unit that knows what it measures.
data Unit a where
  Spoon :: Int -> Unit Grams

-- | What a thing comes packed in.
type family Packaging a

-- | No weight at all.
pattern Weightless :: Grams
pattern Weightless = Grams 0

-- | Things that have a weight.
class Weighable a where
  -- | Put it on the scales.
  weigh :: a -> Grams
  default weigh :: Enum a => a -> Grams
  weigh = Grams . fromEnum

-- | Things that go off.
class Weighable a => Perishable a where
  -- | Whether it is still good on a given day.
  isFresh :: Day -> a -> Bool

-- | Things that hold other things.
class Container t where
  -- | List what is inside.
  contents :: t a -> [a]

instance Weighable Grams where
  weigh = id

instance Weighable Item where
  weigh (Loose grams _) = grams
  weigh _ = Weightless

instance Perishable Item where
  isFresh day jar@Jar {} = day <= bestBefore jar
  isFresh _ _ = True

instance Container [] where
  contents = id

instance Container (Either e) where
  contents = either (const []) pure

instance Container ((->) r) where
  contents _ = []

-- | Add two weights.
(<+>) :: Grams -> Grams -> Grams
Grams a <+> Grams b = Grams (a + b)

-- | Add up the weights of everything in a container.
totalWeight :: (Container t, Weighable a) => t a -> Grams
totalWeight = foldr ((<+>) . weigh) Weightless . contents

-- | Pick the heavier of two things.
heavier :: Weighable a => a -> a -> a
heavier a b = if weigh a >= weigh b then a else b

-- | Remove duplicate entries from a list, keeping the first of each.
declutter :: Eq a => [a] -> [a]
declutter = foldr (\a rest -> a : filter (/= a) rest) []

-- | Ask the clock on the wall.
getCurrentTime :: IO Day
getCurrentTime = pure 0

-- | Read a weight such as @250g@.
parseGrams :: String -> Maybe Grams
parseGrams text = case reads text of
  [(number, "g")] -> Just (Grams number)
  _ -> Nothing

-- | Multiply a weight.
scale :: Int -> Grams -> Grams
scale factor (Grams number) = Grams (factor * number)

-- | Like 'scale', with the arguments the other way round.
scale' :: Grams -> Int -> Grams
scale' = flip scale

-- | Allow so many days for each letter of a name.
shelfLife :: String -> Int -> Int
shelfLife name days = length name * days

-- | Convert to imperial units.
ounces :: Grams -> Double
ounces (Grams number) = fromIntegral number / 28.35
{-# DEPRECATED ounces "Weigh in grams." #-}
