-- | Everything for running a larder, under one import.
module Larder (module Larder.Measure, module Larder.Shelf) where

import Larder.Measure
import Larder.Shelf
