-- | Plan a meal.
module Supper (Recipe (..), cook, shoppingList, size, Grams, weigh) where

import Larder hiding (size)

-- | What a dish needs.
data Recipe = Recipe { dish :: Name, ingredients :: [(Name, Grams)] }

-- | Take the ingredients from a 'Shelf' and make the dish, if all are there.
cook :: Recipe -> Shelf Name Item -> Either Name Item
cook recipe shelf = case shoppingList recipe shelf of
  [] -> Right (Jar (dish recipe) 3)
  missing : _ -> Left missing

-- | List the ingredients that 'cook' would miss.
shoppingList :: Recipe -> Shelf Name Item -> [Name]
shoppingList recipe shelf = [name | (name, _) <- ingredients recipe, null (fetch name shelf)]

-- | Count the ingredients of a recipe.
size :: Recipe -> Int
size = length . ingredients
