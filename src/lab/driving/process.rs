//! One running copy of an engine: a line in, a line out, and never a wait without an end.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};
use crate::progress::{Cancelled, Progress};
use crate::text::{excerpt, quoted};

/// How long an engine may take over one line.
const PATIENCE: Duration = Duration::from_secs(30);
/// Cancelled work waits this long for an answer, since giving up costs the process, and a new one is slow to start.
const GRACE: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const MAX_LINE_MIB: u64 = 64;
/// How much of the end of an engine's standard error is kept, to be quoted.
const MAX_COMPLAINT_BYTES: usize = 2000;

/// Dropping it ends the engine, and whatever that started.
pub struct Process {
    child: Child,
    requests: Sender<String>,
    /// Each line, with its line break. One without is the last.
    lines: Receiver<Vec<u8>>,
    complaints: Arc<Mutex<Vec<u8>>>,
    watchdog: Option<Child>,
}

impl Process {
    /// `words` are the program and its arguments.
    pub fn start(words: &[String]) -> Result<Self> {
        let cannot_start = |error: io::Error| {
            let message = format!("cannot start \"{}\": {error}; check its name and its path", excerpt(&words[0]));
            Error::new(ErrorKind::Io, message)
        };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut watchdog = watch(&mut command).map_err(cannot_start)?;
        let mut child = command.spawn().map_err(cannot_start).inspect_err(|_| release(&mut watchdog))?;
        let stdin = child.stdin.take().expect("it is piped");
        let stdout = child.stdout.take().expect("it is piped");
        let stderr = child.stderr.take().expect("it is piped");

        let (requests, inbox) = mpsc::channel();
        // An engine that floods its output is held up, instead of filling the memory.
        let (outbox, lines) = mpsc::sync_channel(0);
        let complaints = Arc::default();
        let tail = Arc::clone(&complaints);
        thread::spawn(move || write_lines(stdin, &inbox));
        thread::spawn(move || read_lines(stdout, &outbox));
        thread::spawn(move || keep_the_tail(stderr, &tail));
        Ok(Self { child, requests, lines, complaints, watchdog })
    }

    /// Sends a line, and waits for the answer. After an error the process is of no more use.
    pub fn ask(&mut self, request: String, progress: &Progress) -> Result<String> {
        if let Ok(line) = self.lines.try_recv() {
            let line = self.text_of(line)?;
            return Err(Error::format(format!("it printed {} unasked; print one line for each shot", quoted(&line))));
        }
        // If the engine has stopped reading, the wait for its answer says so.
        self.requests.send(request + "\n").ok();
        self.next_line(progress)
    }

    pub fn next_line(&mut self, progress: &Progress) -> Result<String> {
        let start = Instant::now();
        loop {
            match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) => return self.text_of(line),
                Err(RecvTimeoutError::Disconnected) => return self.text_of(Vec::new()),
                Err(_) if progress.is_cancelled() && start.elapsed() > GRACE => return Err(Cancelled.into()),
                Err(_) if start.elapsed() > PATIENCE => {
                    let seconds = PATIENCE.as_secs();
                    return Err(self.failure(format!("no answer in {seconds} s; end each line, and flush the output")));
                }
                Err(_) => {}
            }
        }
    }

    fn text_of(&mut self, line: Vec<u8>) -> Result<String> {
        let text = String::from_utf8_lossy(&line);
        if line.ends_with(b"\n") {
            return Ok(text.trim_start_matches('\u{feff}').trim().into());
        }
        if line.len() as u64 >= MAX_LINE_MIB << 20 {
            return Err(Error::limit(format!("it printed a line of over {MAX_LINE_MIB} MiB, from {}", quoted(&text))));
        }
        // An engine's last words and its status come a moment after its output closes.
        thread::sleep(10 * POLL_INTERVAL);
        let status = self.child.try_wait().ok().flatten().map_or(String::new(), |status| format!(" ({status})"));
        let last_line = if line.is_empty() { String::new() } else { format!(" after printing {}", quoted(&text)) };
        Err(self.failure(format!("it stopped{status}{last_line}")))
    }

    /// An error that quotes the end of what the engine has written to standard error.
    fn failure(&self, what: String) -> Error {
        let complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        let complaints = String::from_utf8_lossy(&complaints);
        // The cause comes before a JavaScript stack, and after a Python one. Both indent its lines.
        let lines: Vec<&str> =
            complaints.lines().filter(|line| line.starts_with(|c: char| !c.is_whitespace())).collect();
        let said = lines[lines.len().saturating_sub(3)..].join(" ");
        let said = if said.is_empty() { complaints.trim() } else { &said };
        Error::new(ErrorKind::Io, if said.is_empty() { what } else { format!("{what}. It said {}", quoted(said)) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        release(&mut self.watchdog);
        // The engine may have ended already.
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Puts the engine in a process group with a watchdog, which kills the group when its own input closes. So nothing
/// outlives the lab, even if that is killed, and Ctrl+C reaches the lab alone. No text of the user's is in the script.
#[cfg(unix)]
fn watch(engine: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    let mut watchdog = Command::new("/bin/sh");
    watchdog.args(["-c", "read _; kill -s KILL 0"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let watchdog = watchdog.process_group(0).spawn()?;
    engine.process_group(watchdog.id().cast_signed());
    Ok(Some(watchdog))
}

/// An engine ends when its input closes, so elsewhere it is only kept from the terminal.
#[cfg(not(unix))]
fn watch(engine: &mut Command) -> io::Result<Option<Child>> {
    crate::formats::child::keep_from_the_terminal(engine);
    Ok(None)
}

fn release(watchdog: &mut Option<Child>) {
    // Waiting closes its input first.
    if let Some(mut watchdog) = watchdog.take() {
        watchdog.wait().ok();
    }
}

fn write_lines(mut stdin: ChildStdin, requests: &Receiver<String>) -> io::Result<()> {
    requests.iter().try_for_each(|request| stdin.write_all(request.as_bytes()))
}

fn read_lines(stdout: ChildStdout, lines: &mpsc::SyncSender<Vec<u8>>) -> io::Result<()> {
    let mut stdout = BufReader::with_capacity(1 << 16, stdout);
    loop {
        let mut line = Vec::new();
        stdout.by_ref().take(MAX_LINE_MIB << 20).read_until(b'\n', &mut line)?;
        let is_whole = line.ends_with(b"\n");
        let is_blank = is_whole && line.trim_ascii().is_empty();
        if (!is_blank && lines.send(line).is_err()) || !is_whole {
            return Ok(());
        }
    }
}

fn keep_the_tail(mut stderr: ChildStderr, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 4096];
    while let Ok(count @ 1..) = stderr.read(&mut chunk) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&chunk[..count]);
        let excess = tail.len().saturating_sub(MAX_COMPLAINT_BYTES);
        tail.drain(..excess);
    }
}
