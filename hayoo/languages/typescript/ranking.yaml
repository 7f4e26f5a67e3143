# What this language adds to contexts/ranking.yaml. docs/ranking.md describes the keys.
share: 0.95
synonym: 2
alike: ["Iterable<T> = T[]", "ArrayLike<T> = T[]", "PromiseLike<T> = Promise<T>"]
