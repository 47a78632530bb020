//! Each top-level module may use only the ones listed for it here.

use std::fs;
use std::path::{Path, PathBuf};

const ALLOWED: &[(&str, &str)] = &[
    ("util", ""),
    ("chess", "util"),
    ("score", "chess"),
    ("notation", "util chess"),
    ("interop", "chess"),
    ("book", "util chess notation interop"),
    ("endgame", "util chess score interop"),
    ("eval", "util chess score endgame"),
    ("search", "util chess score endgame eval"),
    ("levels", "chess score endgame eval search"),
    ("engine", "util chess score book endgame eval search levels"),
    ("console", "util engine"),
    ("uci", "util chess notation book engine console"),
    ("xboard", "util chess notation book engine console"),
    ("commands", "util chess notation search engine"),
    ("tools::files", "util"),
    ("tools::plot", ""),
    ("tools::matches", "util chess notation engine tools::files"),
    (
        "tools::training",
        "util chess score notation endgame eval levels engine tools::files tools::plot tools::matches",
    ),
    ("tools::board", ""),
    ("tools::analysis", "util chess score notation book endgame engine tools::files tools::board"),
    ("tools::openings", "chess notation book tools::analysis"),
    (
        "tools::web",
        "util chess notation book engine tools::files tools::board tools::analysis tools::openings",
    ),
    (
        "tools::commands",
        "util chess score notation book endgame eval search engine commands tools::files tools::plot \
         tools::matches tools::training tools::analysis tools::openings tools::web",
    ),
    ("cli", "util eval engine console uci xboard commands tools tools::commands"),
    ("fuzzing", "util chess notation uci xboard tools::analysis"),
    ("tools::mod", ""),
    ("lib", ""),
    ("main", ""),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The module that a path starts with. Each tool counts as one.
fn module_of<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let is_in_name = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    let mut names =
        parts.map(|part| part.trim().split(|symbol| !is_in_name(symbol)).next().unwrap());
    match (names.next().unwrap(), names.next()) {
        ("tools", Some(tool)) => format!("tools::{tool}"),
        (name, _) => name.to_owned(),
    }
}

/// The modules that a text names after `crate::`, alone or in braces.
fn used_modules(text: &str) -> Vec<String> {
    let paths = text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![rest.split([';', '\n']).next().unwrap()],
    });
    paths.map(|path| module_of(path.split("::"))).collect()
}

#[test]
fn modules_use_only_what_they_are_allowed() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(&root).into_iter().filter(|path| !path.ends_with("tests.rs")) {
        let parts = path.strip_prefix(&root).unwrap().iter();
        let own = module_of(parts.map(|part| part.to_str().unwrap()));
        let (_, allowed) = (ALLOWED.iter().find(|(name, _)| *name == own))
            .unwrap_or_else(|| panic!("{own} is not listed"));
        let text = fs::read_to_string(&path).unwrap();
        for used in used_modules(text.split("\nmod tests {").next().unwrap()) {
            let is_allowed = used == own || allowed.split(' ').any(|name| name == used);
            assert!(is_allowed, "{} uses {used}", path.display());
        }
    }
}
