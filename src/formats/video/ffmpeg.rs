//! A video's frames, from an installed ffmpeg that runs as a child process.
//!
//! No Rust decoder covers what phones record. ffmpeg turns the picture the right way up, and writes each frame once as a
//! PPM image. Its `showinfo` filter logs each frame's own time, which a frame's number does not give at a variable rate.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use glam::DVec2;
use regex_lite::Regex;

use crate::error::{Error, ErrorKind, Result};
use crate::formats::child::keep_from_the_terminal;
use crate::text::quoted;
use crate::track::video::{Frame, Grid, Picture};

/// A larger picture is scaled down to this many pixels on its longer side. A ball is then still several pixels across.
const MAX_SIDE: usize = 1280;
/// The containers that are read. A playlist is not among them, since it could name other files.
const CONTAINERS: &str = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg";

/// What ffmpeg's log says.
enum Report {
    Duration(f64),
    Frame { time: f64, size: DVec2 },
    Complaint(String),
}

pub struct Decoder {
    child: Child,
    pictures: BufReader<ChildStdout>,
    log: Receiver<Report>,
    /// The time in the clip that ffmpeg counts from, s.
    start: f64,
    /// The video's width and height the right way up, once a frame has been read.
    pub size: DVec2,
    /// The length that the file claims, s.
    pub duration: Option<f64>,
    /// The first thing that ffmpeg found wrong.
    pub complaint: Option<String>,
}

fn not_installed(error: &io::Error) -> Error {
    let how = if cfg!(windows) {
        "`winget install ffmpeg`"
    } else if cfg!(target_os = "macos") {
        "`brew install ffmpeg`"
    } else {
        "your package manager, as in `sudo apt install ffmpeg`"
    };
    let message =
        format!("this video cannot be read without ffmpeg, which did not start ({error}); install it with {how}");
    Error::new(ErrorKind::Io, message)
}

/// Sends on what matters in ffmpeg's log, until either end closes.
fn read_log(log: impl Read, reports: &Sender<Report>) -> Option<()> {
    let pattern = |text: &str| Regex::new(text).expect("the pattern is valid");
    let duration = pattern(r"^\[info\]   Duration: (\d+):(\d+):([\d.]+)");
    let time_base = pattern(r"^\[Parsed_showinfo.*config in time_base: (\d+)/(\d+)");
    let frame = pattern(r"\[Parsed_showinfo.* n: *\d+ pts: *(-?\d+) .* s:(\d+)x(\d+) ");
    let complaint = pattern(r"\[(?:error|fatal|panic)\] (.*)");
    let numbers = |pattern: &Regex, line: &str| -> Option<Vec<f64>> {
        pattern.captures(line)?.iter().skip(1).map(|number| number?.as_str().parse().ok()).collect()
    };
    let mut tick = 0.0;
    for line in BufReader::new(log).split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).into_owned();
        if let Some([ticks, width, height]) = numbers(&frame, &line).as_deref() {
            reports.send(Report::Frame { time: ticks * tick, size: DVec2::new(*width, *height) }).ok()?;
        } else if let Some([seconds, ticks]) = numbers(&time_base, &line).as_deref() {
            tick = seconds / ticks;
        } else if let Some([hours, minutes, seconds]) = numbers(&duration, &line).as_deref() {
            reports.send(Report::Duration(3600.0 * hours + 60.0 * minutes + seconds)).ok()?;
        } else if let Some(found) = complaint.captures(&line) {
            reports.send(Report::Complaint(found[1].into())).ok()?;
        }
    }
    None
}

impl Decoder {
    /// Starts at a time. With a `spacing` above zero, it passes over the frames that follow sooner than that, s.
    pub fn open(path: &Path, start: f64, spacing: f64) -> Result<Self> {
        // With its protocol spelt out, no name can pass for an option or an address.
        let mut input = OsString::from("file:");
        input.push(path);
        let filters = format!(
            "select='isnan(prev_selected_t)+gte(t-prev_selected_t,{spacing})+not({spacing})',showinfo=checksum=0,\
             scale='min(iw,{MAX_SIDE})':'min(ih,{MAX_SIDE})':force_original_aspect_ratio=decrease:flags=bilinear"
        );
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info"]);
        command.args(["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS]);
        if start > 0.0 {
            command.args(["-ss", &start.to_string()]);
        }
        command.arg("-i").arg(input).args(["-map", "0:V:0", "-vf", &filters, "-fps_mode", "passthrough"]);
        command.args(["-pix_fmt", "rgb24", "-c:v", "ppm", "-f", "image2pipe", "pipe:1"]);
        command.env("AV_LOG_FORCE_NOCOLOR", "1").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        keep_from_the_terminal(&mut command);
        let mut child = command.spawn().map_err(|error| not_installed(&error))?;
        let pictures = BufReader::new(child.stdout.take().expect("it was piped"));
        let errors = child.stderr.take().expect("it was piped");
        let (reports, log) = mpsc::channel();
        std::thread::spawn(move || read_log(errors, &reports));
        Ok(Self { child, pictures, log, start, size: DVec2::ZERO, duration: None, complaint: None })
    }

    /// The next image: the lines `P6`, its size and its top level, and then its pixels.
    fn read_picture(&mut self) -> Option<Picture> {
        let mut header = String::new();
        for _ in 0..3 {
            self.pictures.read_line(&mut header).ok()?;
        }
        let mut sides = header
            .split_whitespace()
            .skip(1)
            .map(|side| side.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side)));
        let mut picture = Grid::filled(sides.next()??, sides.next()??, [0; 3]);
        self.pictures.read_exact(picture.cells.as_flattened_mut()).ok()?;
        Some(picture)
    }

    /// Reads the log as far as the next frame's time, or to its end.
    fn read_time(&mut self) -> Option<f64> {
        /// A frame is logged before it is written, so only a broken ffmpeg keeps us waiting.
        const PATIENCE: Duration = Duration::from_secs(10);
        loop {
            match self.log.recv_timeout(PATIENCE).ok()? {
                Report::Duration(seconds) => self.duration = Some(seconds),
                Report::Complaint(text) => drop(self.complaint.get_or_insert_with(|| quoted(&text))),
                Report::Frame { time, size } => {
                    self.size = size;
                    return Some(self.start + time);
                }
            }
        }
    }
}

impl Iterator for Decoder {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let picture = self.read_picture();
        let time = self.read_time();
        Some(Frame { time: time?, picture: picture? })
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
