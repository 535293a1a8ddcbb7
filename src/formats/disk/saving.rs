//! Atomic writes, which never replace an input, a read-only file, or a complete result with a partial one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use super::sources;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::disk;

/// Whether the work that made a result ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completeness {
    Complete,
    /// The work was cancelled.
    Partial,
}

impl Completeness {
    pub fn from_cancelled(cancelled: bool) -> Self {
        if cancelled { Self::Partial } else { Self::Complete }
    }

    /// Where a result that was meant for `path` goes. A partial one never replaces a file, and is put beside it.
    pub fn output_path(self, path: &Path) -> PathBuf {
        if self == Self::Complete || !path.is_file() || matches!(destination(path), Ok(Destination::Stream(_))) {
            return path.to_owned();
        }
        free_name_beside(path, "partial")
    }
}

/// `grid.LABEL.csv` for `grid.csv`, or `grid.LABEL-2.csv` if that is taken, and so on.
fn free_name_beside(path: &Path, label: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let beside = |copy: u32| {
        let suffix = if copy == 1 { label.into() } else { format!("{label}-{copy}") };
        path.with_extension(suffix).with_added_extension(extension)
    };
    (1..).map(beside).find(|output| fs::symlink_metadata(output).is_err()).expect("some name is free")
}

enum Destination {
    /// A regular file's path, with any symbolic links followed. The file need not exist yet.
    File(PathBuf),
    /// A destination that can only be appended to.
    Stream(Stream),
}

enum Stream {
    StandardOutput,
    StandardError,
    /// A device, a pipe, or another descriptor that the shell opened.
    Other,
}

fn destination(path: &Path) -> io::Result<Destination> {
    /// Linux follows this many symbolic links in a row.
    const MAX_LINKS: usize = 40;
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if path.exists() && !path.is_file() {
        return Ok(Destination::Stream(Stream::Other));
    }
    // The file that a shell has sent our output to must be written at the shell's own offset in it.
    let file = Handle::from_path(path).ok();
    for (handle, stream) in [(Handle::stdout(), Stream::StandardOutput), (Handle::stderr(), Stream::StandardError)] {
        if file.is_some() && file == handle.ok() {
            return Ok(Destination::Stream(stream));
        }
    }
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        if is_a_descriptor(&target) {
            return Ok(Destination::Stream(Stream::Other));
        }
        match fs::read_link(&target) {
            Ok(next) => target.set_file_name(next),
            Err(_) => return Ok(Destination::File(target)),
        }
    }
    Err(io::Error::other("its links go round in a loop"))
}

fn is_a_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some_and(|folder| folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let remedy = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "make room, or choose another disk",
        _ => "choose a file in a folder that exists and is writable",
    };
    Error::new(ErrorKind::Io, format!("cannot write it: {error}; {remedy}")).in_file(path.display())
}

/// Whether another program has a file open in a way that forbids replacing it, as Excel does.
#[cfg(windows)]
fn is_locked(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    /// The access that renaming over a file needs.
    const DELETE: u32 = 0x0001_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let opened = || File::options().access_mode(DELETE).open(path);
    path.is_file() && opened().is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
}

/// Outside Windows, a file that is open can be replaced.
#[cfg(not(windows))]
fn is_locked(_: &Path) -> bool {
    false
}

fn locked(path: &Path, remedy: &str) -> Error {
    Error::new(ErrorKind::Io, format!("it is open in another program; {remedy}")).in_file(path.display())
}

/// Refuses a file that was read, that is read-only, or that another program has locked.
pub fn check_replaceable(path: &Path) -> Result<()> {
    check_unprotected(path)?;
    if is_locked(path) { Err(locked(path, "close it there, or choose another name")) } else { Ok(()) }
}

/// Refuses a file that was read, or that is read-only.
fn check_unprotected(path: &Path) -> Result<()> {
    sources::check_not_an_input(path)?;
    // A rename needs no permission on the file that it replaces, and an administrator needs none at all.
    let is_marked_read_only = || fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly());
    let is_denied =
        || File::options().append(true).open(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
    if path.is_file() && (is_marked_read_only() || is_denied()) {
        let message = "it is read-only; make it writable, or choose another name";
        return Err(Error::new(ErrorKind::Io, message).in_file(path.display()));
    }
    Ok(())
}

/// Fails as a write would, so that long work does not end in finding that there is nowhere to put it.
pub fn check_writable(path: &Path) -> Result<()> {
    check_replaceable(path)?;
    let dry_run = || match destination(path)? {
        Destination::File(target) => AtomicWriteFile::open(target)?.discard(),
        Destination::Stream(_) => Ok(()),
    };
    dry_run().map_err(|error| unwritable(path, &error))
}

/// Writes a temporary file and renames it over `path`, so that a failure leaves what was there.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_until_cancelled(path, |out| fill(out).map(|()| Completeness::Complete)).map(drop)
}

/// An atomic write for work that writes as it goes, and may be cancelled. Returns where the result went.
///
/// If another program has locked the file by the end, the result is put beside it, and the error says where.
pub fn write_until_cancelled(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<Completeness>,
) -> Result<PathBuf> {
    check_unprotected(path)?;
    let failed = |error: io::Error| unwritable(path, &error);
    let target = match destination(path).map_err(failed)? {
        Destination::File(target) => target,
        Destination::Stream(stream) => {
            buffered(stream.open(path).map_err(failed)?, fill).map_err(failed)?;
            return Ok(path.to_owned());
        }
    };
    let mut temporary = AtomicWriteFile::options().read(true).open(target).map_err(failed)?;
    let output = buffered(&mut temporary, fill).map_err(failed)?.output_path(path);
    let mut copy_to = |other: &Path| temporary.rewind().map_err(failed).and_then(|()| copy(&mut temporary, other));
    if output != path {
        copy_to(&output)?;
    } else if is_locked(path) {
        let beside = free_name_beside(path, "new");
        copy_to(&beside)?;
        return Err(locked(path, &format!("the result is in {} instead", beside.display())));
    } else {
        // The temporary file has no name until it is committed. Syncing first keeps the time that it has one short.
        temporary.sync_all().and_then(|()| temporary.commit()).map_err(failed)?;
    }
    Ok(output)
}

/// A file that is on the disk in full, but is not yet in its place. Dropping it leaves nothing behind.
pub struct StagedFile {
    path: PathBuf,
    file: AtomicWriteFile,
}

impl StagedFile {
    pub fn of(path: &Path, bytes: &[u8]) -> Result<Self> {
        let write = || {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(bytes)?;
            file.sync_all().map(|()| file)
        };
        Ok(Self { path: path.to_owned(), file: write().map_err(|error| unwritable(path, &error))? })
    }

    pub fn commit(self) -> Result<()> {
        self.file.commit().map_err(|error| unwritable(&self.path, &error))
    }
}

/// Not generic, which ends the compiler's recursion from [`write_until_cancelled`] back into itself.
fn copy(from: &mut dyn io::Read, to: &Path) -> Result<()> {
    write_atomically(to, |out| io::copy(from, out).map(drop))
}

fn buffered<T>(sink: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let mut writer = BufWriter::new(sink);
    let result = fill(&mut writer)?;
    writer.flush()?;
    Ok(result)
}

impl Stream {
    fn open(self, path: &Path) -> io::Result<Box<dyn Write>> {
        Ok(match self {
            Self::StandardOutput => Box::new(io::stdout()),
            Self::StandardError => Box::new(io::stderr()),
            Self::Other => Box::new(File::options().append(true).open(path)?),
        })
    }
}

/// Saves what the program could read back. `fill` is called twice, first only to measure it.
pub fn write_within_limit(path: &Path, fill: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    check_size(path, &fill)?;
    write_atomically(path, fill)
}

/// Refuses what would pass the limit for a file, without holding any of it.
pub fn check_size(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    /// A sink that discards its input, and fails once it has had this many more bytes.
    struct ByteBudget(u64);

    impl Write for ByteBudget {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self.0.checked_sub(bytes.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    fill(&mut ByteBudget(disk::MAX_FILE_BYTES)).map_err(|_| {
        let remedy = "for a long run, save its scene, or lower fixed.rate";
        Error::limit(format!("{}; {remedy}", disk::too_large())).in_file(path.display())
    })
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_within_limit(path, |out| out.write_all(text.as_bytes()))
}

/// Deletes a file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    check_replaceable(path)?;
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritable(path, &error)),
        _ => Ok(()),
    }
}

pub fn make_folder(path: &Path) -> Result<()> {
    let failed = |error| {
        Error::new(ErrorKind::Io, format!("cannot make this folder: {error}; choose another")).in_file(path.display())
    };
    fs::create_dir_all(path).map_err(failed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("work.json");
        write_text(&path, "earlier work").unwrap();
        let failure =
            write_atomically(&path, |writer| writer.write_all(b"half").and(Err(io::Error::other("disk full"))));
        assert!(failure.unwrap_err().to_string().contains("disk full"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "earlier work");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_partial_result_goes_beside_a_file_and_never_over_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("grid.v2.csv");
        let stop_after = |text: &str| {
            write_until_cancelled(&path, |out| out.write_all(text.as_bytes()).map(|()| Completeness::Partial)).unwrap()
        };
        assert_eq!(stop_after("first"), path);
        let beside = stop_after("second");
        assert_eq!(beside, folder.path().join("grid.v2.partial.csv"));
        let third = stop_after("third");
        assert_eq!(third, folder.path().join("grid.v2.partial-2.csv"));
        assert_eq!([path, beside, third].map(|path| fs::read_to_string(path).unwrap()), ["first", "second", "third"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[cfg(windows)]
    #[test]
    fn a_locked_file_is_refused_at_once_and_one_that_is_locked_later_costs_no_work() {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_SHARE_READ: u32 = 1;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("grid.csv");
        write_text(&path, "earlier").unwrap();
        let excel = File::options().read(true).write(true).share_mode(FILE_SHARE_READ).open(&path).unwrap();
        assert!(check_writable(&path).unwrap_err().to_string().contains("close it there"));
        assert!(write_text(&path, "later").unwrap_err().to_string().contains("grid.new.csv"));
        drop(excel);
        assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
        assert_eq!(fs::read_to_string(folder.path().join("grid.new.csv")).unwrap(), "later");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
