# What this language adds to contexts/ranking.yaml. docs/ranking.md describes the keys.
preferred_modules:
  Stdlib: 1
  "{List,String,Array,Option,Hashtbl}": 0.8
  Stdlib.{List,String,Array,Option,Hashtbl}: 0.8
preferred_packages: {ocaml: 1, stdlib: 1}
internal_modules: ["Camlinternal*"]
