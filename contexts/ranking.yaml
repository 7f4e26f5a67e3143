# How hits are ordered. docs/ranking.md says how these numbers combine.
ranking:
  # Each signal runs from 0 to 1. Their weighted sum is scaled to give an importance from 0 to 1.
  importance:
    package_rank: 3
    entry_rank: 1.5
    reexports: 1.5
    preferred_module: 1.5
    preferred_package: 1.5
    internal: -2.5
    deprecated: -2.5
    undocumented: -0.4
    long_name: -1
    member: -0.3
    container: -1

  # What is left of the importance of an entry that only repeats another.
  minor_share: 0.7

  # The first pattern that fits a module counts.
  preferred_modules:
    Prelude: 1
    Data.List: 0.8
    Data.Maybe: 0.8
    Control.Monad: 0.8
    Data.Map: 0.8
    Data.Text: 0.8
    Data.{Char,Either,Foldable,Function,Functor,Traversable,Tuple,Bifunctor,Ord,IORef}: 0.6
    Data.{Set,ByteString,Vector,Time,Aeson,Text.IO,Text.Encoding}: 0.6
    Control.{Applicative,Exception,Concurrent,Concurrent.STM,Concurrent.Async,Monad.ST}: 0.6
    Control.Monad.{State,Reader,Writer,Except,IO.Class}: 0.6
    System.{IO,Environment,Exit,Directory,FilePath,Process}: 0.6
    Text.{Read,Printf}: 0.5
    Data.Map.Strict: 0.5
    GHC.{Generics,TypeLits,Stack,Records}: 0.1
    "{builtins,java.lang,Stdlib}": 1
    "{os,os.path,sys,re,json,collections,itertools,functools,pathlib,math,datetime,subprocess}": 0.7
    java.{util,io,nio.file,time,util.stream}: 0.7
    std::{vec,string,option,result,iter,collections,io,fs,path}: 0.7
    std: 0.8
    "{List,String,Array,Option,Hashtbl}": 0.8
    Stdlib.{List,String,Array,Option,Hashtbl}: 0.8

  preferred_packages:
    base: 1
    "{python,std,java.base,ocaml,stdlib}": 1
    "{containers,text,bytestring,mtl,transformers,directory,filepath,time,stm,process}": 0.8
    "{vector,aeson,unordered-containers,async,random,array,deepseq,hashable,lens}": 0.6

  # Unless they are preferred.
  internal_modules:
    - "*.{Internal,Internals,Private,Compat}"
    - "*.{Internal,Internals,Private,Compat}.*"
    - "GHC.*"
    - "{_*,*._*,*__*,Camlinternal*,com.sun.*,jdk.internal.*}"
    - "*::{arch,intrinsics,simd,detail,internal}"
    - "*::{arch,intrinsics,simd,detail,internal}::*"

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

  # In a sentence, each word of a row also finds the others.
  synonyms:
    - [remove, delete, drop]
    - [check, test]
    - [create, make, construct, build]
    - [convert, turn]
    - [combine, merge]
    - [join, concatenate]
    - [find, search, lookup]
    - [get, obtain, retrieve]
    - [run, execute]
    - [start, spawn, fork]
    - [sleep, delay, suspend, wait]
    - [print, write, output]
    - [count, number]
    - [length, size]
    - [largest, greatest, maximum]
    - [smallest, least, minimum]
    - [first, leftmost]
    - [folder, directory]
    - [pair, tuple]
    - [dictionary, map]

  # `share` says which language comes first where names are alike. `alike` lists the types that stand
  # in for each other, as aliases in the language's own notation, and `synonym` is what that costs.
  languages:
    haskell:
      alike: ["type String = [Char]", "type FilePath = [Char]"]
    python:
      synonym: 2
      alike: ["Sequence[T] = list[T]", "Iterable[T] = list[T]", "Iterator[T] = list[T]", "Collection[T] = list[T]",
              "Mapping[K, V] = dict[K, V]", "MutableMapping[K, V] = dict[K, V]", "PathLike = str"]
    rust:
      share: 0.9
      synonym: 2
      alike: ["String = str", "Vec<T> = [T]", "PathBuf = Path", "OsString = OsStr", "Pattern = str",
              "IntoIterator<T> = Iterator<T>"]
    java:
      share: 0.88
      synonym: 1.5
      alike: ["CharSequence = String", "Integer = int", "Long = long", "Double = double", "Boolean = boolean",
              "Character = char", "Collection<T> = List<T>", "Iterable<T> = List<T>", "ArrayList<T> = List<T>",
              "HashMap<K, V> = Map<K, V>", "HashSet<T> = Set<T>", "Function<T, R> = T -> R",
              "BiFunction<T, U, R> = (T, U) -> R", "Predicate<T> = T -> boolean", "Consumer<T> = T -> void",
              "Supplier<T> = () -> T", "UnaryOperator<T> = T -> T", "BinaryOperator<T> = (T, T) -> T"]
    typescript:
      share: 0.95
      synonym: 2
      alike: ["Iterable<T> = T[]", "ArrayLike<T> = T[]", "PromiseLike<T> = Promise<T>"]

  # A query in a notation that fits nothing indexed is translated with these.
  equivalent_types:
    - {haskell: String, python: str, rust: str, java: String, ocaml: string, typescript: string}
    - {haskell: Int, python: int, rust: usize, java: int, ocaml: int, typescript: number}
    - {haskell: Double, python: float, rust: f64, java: double, ocaml: float, typescript: number}
    - {haskell: Bool, python: bool, rust: bool, java: boolean, ocaml: bool, typescript: boolean}
    - {haskell: Char, python: str, rust: char, java: char, ocaml: char, typescript: string}
    - {haskell: "[]", python: list, rust: Vec, java: List, ocaml: list, typescript: "[]"}
    - {haskell: Maybe, python: Optional, rust: Option, java: Optional, ocaml: option, typescript: Optional}
    - {haskell: Map, python: dict, rust: HashMap, java: Map, typescript: Map}
    - {haskell: Set, python: set, rust: HashSet, java: Set, typescript: Set}

  words:
    # The most important entry scores this many times the least important.
    importance_range: 4
    # Factors on a context's weight.
    exact_name: 10
    prefix: 0.5
    prose_prefix: 0.15
    other_case: 0.25
    other_case_typed_lower: 0.88
    looser_qualifier: 0.3
    each_typo: 0.4
    # With several words, a context counts as its weight to this power.
    sentence_exponent: 0.1
    sentence_importance: 2
    other_contexts: 0.3
    anywhere_in_prose: 0.7
    synonym: 0.6
    acronym: 1.4
    all_in_name: 0.8
    in_order: 0.3
    # Sections have few of the signals of importance, so in a sentence they count this many times.
    prose_boost: 1.5
    prose_exponent: 0.5
    # In prose, a language in which the words are rarer counts as that ratio to this power.
    unlikely_language: 0.3

  # Costs of a type match. The lowest sum wins.
  types:
    unimportance: 16
    # For each type in the query that a signature never mentions: this times its rarity, up to a cap.
    unmentioned: 24
    unmentioned_cap: 8
    # A match whose other costs add up to more is no match.
    most: 12.5
    synonym: 0.5
    looser_alias: 4
    reordered: 1
    general: 1.2
    compound: 0.8
    merged: 1
    unrelated: 3
    specific: 6
    wrapped: 3.5
    unwrapped: 5
    absorbed: 5
    extra_argument: 4.5
    open_argument: 0.8
    instance: 0.1
    constraint: 1
    weaker_constraint: 1
    unused_constraint: 2.5
    unverified: 4
    # For a language in which the query's names have another case, if they fit some language as typed.
    other_case: 6
