//! Each top-level module may use only the ones listed for it here.

use std::fs;
use std::path::{Path, PathBuf};

const ALLOWED: &[(&str, &str)] = &[
    ("codegen", "geometry layout"),
    ("cpu", ""),
    ("memory", ""),
    ("threads", "memory"),
    ("random", ""),
    ("files", ""),
    ("plot", ""),
    ("chess", "memory threads"),
    ("score", "chess"),
    ("notation", "files chess"),
    ("interop", "chess"),
    ("book", "files chess notation interop"),
    ("endgame", "files chess score interop"),
    ("eval", "files chess score endgame"),
    ("search", "cpu memory threads chess score endgame eval"),
    ("levels", "chess score endgame eval search"),
    ("engine", "memory threads files chess score book endgame eval search levels"),
    ("protocol", "threads files chess notation book engine"),
    ("arena", "threads random files chess notation engine"),
    (
        "training",
        "memory threads random files plot chess score notation endgame eval levels engine arena",
    ),
    ("analysis", "threads chess notation book endgame engine"),
    ("web", "threads files chess notation book engine analysis"),
    (
        "cli",
        "cpu threads random files plot chess score notation book endgame eval search engine protocol arena training analysis web",
    ),
    ("fuzzing", "files chess notation protocol analysis"),
    ("lib", ""),
    ("main", ""),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The modules that a text names after `crate::`, alone or in braces.
fn used_modules(text: &str) -> Vec<&str> {
    fn name(path: &str) -> &str {
        path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let paths = text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(name).collect()
}

#[test]
fn modules_use_only_what_they_are_allowed() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(&root) {
        let top = path
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let (_, allowed) = ALLOWED
            .iter()
            .find(|(name, _)| *name == top)
            .unwrap_or_else(|| panic!("{top} is not listed"));
        let text = fs::read_to_string(&path).unwrap();
        let is_test = path.ends_with("tests.rs");
        let code =
            if is_test { "" } else { text.split("#[cfg(test)]\nmod tests {").next().unwrap() };
        for used in used_modules(code) {
            assert!(
                used == top || allowed.split(' ').any(|name| name == used),
                "{} uses {used}",
                path.display()
            );
        }
    }
}
