//! The imports of the library and the command keep to the layers of docs/architecture.md, and form no cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A path from the crate's root, such as `["flip", "model", "board"]`.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    /// The paths that its code names, as written.
    uses: Vec<Name>,
    /// The paths of its `pub use` lines, which pass an item on and depend on nothing.
    exports: Vec<Name>,
}

/// Expands the tree of paths at the start of `tokens`, as in `a::{b, c::{d, e}}`.
fn expand(mut path: Name, tokens: &mut &[&str], paths: &mut Vec<Name>) {
    while let [token, rest @ ..] = *tokens {
        *tokens = rest;
        if *token == "{" {
            while tokens[0] != "}" {
                expand(path.clone(), tokens, paths);
                *tokens = &tokens[tokens.iter().position(|t| [",", "}"].contains(t)).unwrap()..];
                *tokens = tokens.strip_prefix(&[","]).unwrap_or(tokens);
            }
            *tokens = &tokens[1..];
            return;
        }
        path.push(token.to_string());
        let Some(rest) = tokens.strip_prefix(&[":", ":"]) else { break };
        *tokens = rest;
    }
    paths.push(path);
}

fn parse(source: &str) -> Module {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = code.lines().map(|line| line.split("//").next().unwrap()).flat_map(str::chars);
    let spaced: String = code
        .flat_map(|c| if c.is_alphanumeric() || c == '_' { vec![c] } else { vec![' ', c, ' '] })
        .collect();
    let all: Vec<_> = spaced.split_whitespace().collect();
    let (mut module, mut tokens) = (Module::default(), &all[..]);
    loop {
        match tokens {
            ["pub", "(", "in", ..] => tokens = &tokens[4..],
            ["pub" | ")", "use", rest @ ..] => {
                tokens = rest;
                expand(Name::new(), &mut tokens, &mut module.exports);
            }
            [word, ":", ":", ..] if word.starts_with(char::is_alphabetic) => {
                expand(Name::new(), &mut tokens, &mut module.uses)
            }
            [_, rest @ ..] => tokens = rest,
            [] => return module,
        }
    }
}

fn read(folder: &Path, name: &Name, modules: &mut BTreeMap<Name, Module>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let child = [&name[..], &[stem.to_string()]].concat();
        if path.is_dir() && stem != "bin" {
            read(&path, &child, modules);
        } else if path.extension().is_some_and(|end| end == "rs") && stem != "tests" {
            let name = if ["mod", "lib", "main"].contains(&stem) { name.clone() } else { child };
            modules.insert(name, parse(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// The module that defines what `path` means in the module `at`.
fn resolve(modules: &BTreeMap<Name, Module>, at: &[String], path: &[String]) -> Name {
    let [first, rest @ ..] = path else { return at.to_vec() };
    let child = [at, &path[..1]].concat();
    match first.as_str() {
        "crate" => resolve(modules, &[], rest),
        "super" => resolve(modules, &at[..at.len() - 1], rest),
        "self" => resolve(modules, at, rest),
        _ if modules.contains_key(&child) => resolve(modules, &child, rest),
        _ => match modules[at].exports.iter().find(|export| export[1..].last() == Some(first)) {
            Some(export) => resolve(modules, at, &[export, rest].concat()),
            None => at.to_vec(),
        },
    }
}

/// Each module of the crate in the folder `root` with each other that it uses.
fn imports(root: &str) -> BTreeSet<(Name, Name)> {
    let mut modules = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root), &Name::new(), &mut modules);
    let mut imports = BTreeSet::new();
    for (name, module) in &modules {
        let used = module.uses.iter().map(|path| resolve(&modules, name, path));
        imports.extend(used.filter(|used| used != name).map(|used| (name.clone(), used)));
    }
    assert!(imports.len() > modules.len(), "the sources were not understood");
    imports
}

fn may_import(from: &[String], to: &[String]) -> bool {
    let layer = |name: &[String]| match name.get(1).map(String::as_str) {
        Some("model") => 0,
        Some("compiled") => 1,
        Some("vision") => 3,
        Some("io") => 4,
        _ => 2,
    };
    match (from[0].as_str(), to[0].as_str()) {
        (_, "core") | ("search", "search") => true,
        ("core", _) => false,
        (_, "search") => layer(from) >= 2,
        (game, other) => game == other && layer(from) >= layer(to),
    }
}

#[test]
fn imports_point_down() {
    let upward = imports("src").into_iter().filter(|(from, to)| !may_import(from, to));
    let upward: Vec<_> = upward.map(|(a, b)| a.join("::") + " uses " + &b.join("::")).collect();
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn the_library_has_no_cycle_of_files_or_folders() {
    assert_no_cycle("src");
}

#[test]
fn the_command_has_no_cycle_of_files_or_folders() {
    assert_no_cycle("src/bin/gridplay");
}

fn assert_no_cycle(root: &str) {
    // An import counts between the two entries of the deepest folder that holds both of its ends.
    let mut edges = BTreeSet::new();
    for (from, to) in imports(root) {
        let depth = 1 + from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let is_own_builder = to.len() == depth && to[depth - 1].ends_with("builder");
        if !(is_own_builder && from.len() == depth) {
            edges.insert([from, to].map(|name| name[..depth.min(name.len())].join("::")));
        }
    }
    // An edge that nothing leads to, or that leads nowhere, is on no cycle.
    while let Some(loose) = edges.iter().find(|[from, to]| {
        !edges.iter().any(|other| other[1] == *from) || !edges.iter().any(|other| other[0] == *to)
    }) {
        edges.remove(&loose.clone());
    }
    let tangle: Vec<_> = edges.iter().map(|edge| edge.join(" uses ")).collect();
    assert!(tangle.is_empty(), "{tangle:#?}");
}
