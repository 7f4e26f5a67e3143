# What this language adds to contexts/ranking.yaml. docs/ranking.md describes the keys.
alike: ["type String = [Char]", "type FilePath = [Char]"]

preferred_modules:
  Prelude: 1
  Data.List: 0.8
  Data.Maybe: 0.8
  Control.Monad: 0.8
  Data.Map: 0.8
  Data.Text: 0.8
  Data.{Set,ByteString,Vector,Time,Aeson,Text.IO,Text.Encoding}: 0.6
  Control.{Applicative,Exception,Concurrent,Concurrent.STM,Concurrent.Async,Monad.ST}: 0.6
  Control.Monad.{State,Reader,Writer,Except,IO.Class}: 0.6
  System.{IO,Environment,Exit,Directory,FilePath,Process}: 0.6
  Data.Map.Strict: 0.5
  GHC.{Generics,TypeLits,Stack,Records}: 0.1

preferred_packages:
  base: 1
  "{containers,text,bytestring,mtl,transformers,directory,filepath,time,stm,process}": 0.8
  "{vector,aeson,unordered-containers,async,random,array,deepseq,hashable,lens}": 0.6

internal_modules: ["GHC.*"]

# What a qualifier means by convention. Others go by a module's parts and initials.
aliases:
  V: Data.Vector
  Seq: Data.Sequence
  HM: Data.HashMap.Strict
  HS: Data.HashSet
  S: Data.Set
  LBS: Data.ByteString.Lazy
  LB: Data.ByteString.Lazy
  LT: Data.Text.Lazy
  BS8: Data.ByteString.Char8
  B8: Data.ByteString.Char8
  C8: Data.ByteString.Char8
  VU: Data.Vector.Unboxed
