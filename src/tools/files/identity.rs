//! Which file a name stands for, so that no output lands on an input or on another output.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{folder_error, naming};

/// More links than this in a row are a loop.
const MAX_LINKS: usize = 40;

#[derive(PartialEq)]
enum Identity {
    File(Handle),
    /// A name that is still free in this folder.
    Vacancy(Handle, OsString),
}

/// The path that writing to `path` would create or change, even through a link to nothing.
pub(super) fn destination(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS).last().unwrap_or_default()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Pipes and devices have no identity here: they hold nothing to lose, and opening one may block.
fn ordinary_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn redirection(stream: io::Result<Handle>) -> Option<Handle> {
    stream
        .ok()
        .filter(|stream| stream.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Whether `path` is the file that standard output has been redirected to.
pub(super) fn is_standard_output(path: &Path) -> bool {
    ordinary_file(path).is_some_and(|file| Some(file) == redirection(Handle::stdout()))
}

/// Whether it is a file of its own or a free name, and not a pipe, a device or standard output.
pub fn is_ordinary_output(path: &Path) -> bool {
    !is_standard_output(path) && (path.is_file() || !path.exists())
}

/// The identity of an output, once it has proved writable.
fn writable(path: &Path) -> io::Result<Option<Identity>> {
    let names_folder =
        path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator);
    if path.is_dir() || names_folder {
        return Err(folder_error());
    }
    let metadata = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        other => other.ok(),
    };
    if metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    if metadata.is_some() {
        return Ok(Some(Identity::File(Handle::from_file(
            File::options().append(true).open(path)?,
        )?)));
    }
    let target = destination(path);
    probe_folder(folder_of(&target))?;
    let name = target.file_name().unwrap_or_default().to_owned();
    Ok(Some(Identity::Vacancy(Handle::from_path(folder_of(&target))?, name)))
}

fn probe_folder(folder: &Path) -> io::Result<()> {
    let unusable = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("no file can be made in {}: {}", folder.display(), error.kind()),
        )
    };
    tempfile::tempfile_in(folder).map(drop).map_err(unusable)
}

/// Refuses, before any work is done, an output that cannot be written, or that is the same file as
/// an input or another output under whatever name. The input `-` is standard input.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> io::Result<()> {
    let refuse = |path: &Path, cause: String| Err(naming(path)(io::Error::other(cause)));
    let mut taken: Vec<(Identity, &Path)> = Vec::new();
    for path in outputs {
        let Some(identity) = writable(path).map_err(naming(path))? else { continue };
        if let Some((_, other)) = taken.iter().find(|(other, _)| *other == identity) {
            return refuse(path, format!("it is the same file as the output {}", other.display()));
        }
        taken.push((identity, path));
    }
    taken.extend(
        redirection(Handle::stdout())
            .map(|file| (Identity::File(file), Path::new("standard output"))),
    );
    for input in inputs {
        let file = if input == Path::new("-") {
            redirection(Handle::stdin())
        } else {
            ordinary_file(input)
        };
        let identity = file.map(Identity::File);
        if let Some((_, output)) =
            taken.iter().find(|(output, _)| Some(output) == identity.as_ref())
        {
            return refuse(
                output,
                format!("it is also an input ({}), and would be overwritten", input.display()),
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_is_known_under_all_its_names() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        let fault = |outputs: &[&'static str], input| {
            let outputs: Vec<_> = outputs.iter().map(|&name| at(name)).collect();
            check_outputs(&outputs, [&at(input)])
                .err()
                .map_or(String::new(), |error| error.to_string())
        };
        fs::create_dir(at("sub")).unwrap();
        fs::write(at("in"), "precious").unwrap();
        fs::hard_link(at("in"), at("twin")).unwrap();
        assert_eq!(fault(&["new", "sub/new"], "in"), "");
        assert!(fault(&["twin"], "in").contains("also an input"));
        assert!(fault(&["new", "sub/../new"], "in").contains("same file"));
        assert!(fault(&["sub"], "in").contains("a folder"));
        assert!(fault(&["new/"], "in").contains("a folder"));
        assert!(fault(&["missing/new"], "in").contains("no file can be made in"));
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink("new", at("dangling")).unwrap();
            assert!(fault(&["new", "dangling"], "in").contains("same file"));
        }
        let mut permissions = fs::metadata(at("in")).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(at("in"), permissions).unwrap();
        assert!(fault(&["in"], "other").contains("read-only"));
    }
}
