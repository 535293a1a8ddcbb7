//! Decodes the frame of a clip that the time cursor is on.

use std::iter::Peekable;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Jobs, Lane};
use crate::error::{Error, Result};
use crate::formats::video::Decoder;
use crate::track::video::Frame;

/// A clip, and a time in it.
type Moment = (PathBuf, f64);

/// A decoder that is left running, since playing only ever asks for a little later.
struct Playing {
    path: PathBuf,
    shown: Arc<Frame>,
    later: Peekable<Decoder>,
}

impl Playing {
    /// A frame is shown from this long before its time, so that rounding never picks the one before, s.
    const ROUNDING: f64 = 1e-3;

    fn from((path, time): &Moment) -> Result<Self> {
        /// Decoding starts this much sooner, to be sure of a frame at or before the time, s.
        const RUN_UP: f64 = 0.2;
        let mut later = Decoder::open(path, (time - RUN_UP).max(0.0), 0.0)?.peekable();
        let gone = || {
            Error::format("the video cannot be read there; if it has been moved, put it back").in_file(path.display())
        };
        Ok(Self { path: path.clone(), shown: later.next().ok_or_else(gone)?.into(), later })
    }

    fn can_reach(&self, (path, time): &Moment) -> bool {
        /// Further on than this, starting again is quicker, s.
        const MAX_AHEAD: f64 = 1.0;
        *path == self.path && (-Self::ROUNDING..MAX_AHEAD).contains(&(time - self.shown.time))
    }

    fn frame_at(&mut self, time: f64) -> Arc<Frame> {
        while let Some(frame) = self.later.next_if(|frame| frame.time < time + Self::ROUNDING) {
            self.shown = frame.into();
        }
        self.shown.clone()
    }
}

pub struct Player {
    lane: Lane<Moment, (PathBuf, Result<Arc<Frame>>)>,
    asked: Option<Moment>,
    latest: Option<(PathBuf, Result<Arc<Frame>>)>,
}

impl Player {
    pub fn new(jobs: &Jobs) -> Self {
        let mut playing: Option<Playing> = None;
        let lane = Lane::spawn(jobs, move |moment: Moment, _| {
            let ready =
                playing.take().filter(|playing| playing.can_reach(&moment)).map_or_else(|| Playing::from(&moment), Ok);
            Ok((moment.0, ready.map(|ready| playing.insert(ready).frame_at(moment.1))))
        });
        Self { lane, asked: None, latest: None }
    }

    /// The latest frame of a clip that has been decoded, while the one at a time is on its way.
    pub fn frame(&mut self, moment: Moment) -> Option<&Result<Arc<Frame>>> {
        // A question that is overtaken loses its answer, so a slow decoder would show nothing while the cursor ran.
        if self.asked.as_ref() != Some(&moment) && !self.lane.is_busy() {
            self.lane.ask(moment.clone());
            self.asked = Some(moment.clone());
        }
        self.latest = self.lane.poll().or(self.latest.take());
        self.latest.as_ref().filter(|(path, _)| *path == moment.0).map(|(_, frame)| frame)
    }
}
