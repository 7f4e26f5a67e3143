# What this language adds to contexts/ranking.yaml. docs/ranking.md describes the keys.
internal_modules: ["*::{detail,internal}", "*::{detail,internal}::*"]
