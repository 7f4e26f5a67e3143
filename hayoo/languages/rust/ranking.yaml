# What this language adds to contexts/ranking.yaml. docs/ranking.md describes the keys.
share: 0.9
synonym: 2
alike: ["String = str", "Vec<T> = [T]", "PathBuf = Path", "OsString = OsStr", "Pattern = str",
        "IntoIterator<T> = Iterator<T>"]
preferred_modules:
  std: 0.8
  std::{vec,string,option,result,iter,collections,io,fs,path}: 0.7
preferred_packages: {std: 1}
internal_modules: ["*::{arch,intrinsics,simd}", "*::{arch,intrinsics,simd}::*"]
