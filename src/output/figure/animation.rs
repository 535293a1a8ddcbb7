//! The table as an animated GIF. The paths stand still, so each frame holds only the pixels that the balls change.

use std::collections::HashMap;
use std::path::Path;

use glam::{DVec2, DVec3};
use resvg::tiny_skia::Pixmap;

use super::palette::Rgb;
use super::picture::{TableViewport, ghost_first};
use super::svg::{Picture, TEXT};
use super::table::{self, Mark};
use super::traces;
use crate::error::{Error, Result};
use crate::formats;
use crate::progress::Progress;
use crate::sim::math::{brief, spaced};
use crate::sim::run::Shot;

const MAX_TABLE_SIZE: DVec2 = DVec2::new(800.0, 420.0);
/// How long a frame is shown, in a GIF's hundredths of a second.
const FRAME_DELAY: u16 = 4;
const LAST_DELAY: u16 = 150;
/// A run that would have fewer frames or more is slowed or sped up, and its clock says so.
const MIN_FRAMES: usize = 75;
const MAX_FRAMES: usize = 400;
/// The index of a pixel that is as it was.
const UNCHANGED: u8 = 255;

pub fn save(shot: &Shot, ghost: Option<&Shot>, path: &Path, progress: &Progress) -> Result<()> {
    let bytes = to_gif(shot, ghost, progress).map_err(|error| error.in_file(path.display()))?;
    formats::write_atomically(path, |out| out.write_all(&bytes))
}

pub fn to_gif(shot: &Shot, ghost: Option<&Shot>, progress: &Progress) -> Result<Vec<u8>> {
    const CLOCK_HEIGHT: f64 = 18.0;
    let undrawable = || Error::format("the picture could not be drawn");
    let unencodable = |error: gif::EncodingError| Error::format(error.to_string());
    let viewport = TableViewport::of(shot, MAX_TABLE_SIZE);
    let backdrop = Picture::of_paths(shot, ghost, viewport, CLOCK_HEIGHT).on_white(1.0).ok_or_else(undrawable)?;
    let [width, height] = [backdrop.width(), backdrop.height()];

    let duration = ghost.map_or(0.0, |ghost| ghost.run.duration).max(shot.run.duration);
    let in_real_time = (duration * 100.0 / f64::from(FRAME_DELAY)).ceil() as usize + 1;
    let frames = in_real_time.clamp(MIN_FRAMES, MAX_FRAMES);
    let speed = brief(in_real_time as f64 / frames as f64, 2);

    let mut colours = GifPalette::of(shot, ghost);
    let mut encoder =
        gif::Encoder::new(Vec::new(), width as u16, height as u16, colours.list.as_flattened()).map_err(unencodable)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(unencodable)?;
    let mut shown = Pixmap::new(width, height).ok_or_else(undrawable)?;
    progress.start(frames);
    for (index, time) in spaced(0.0, duration, frames).enumerate() {
        progress.check()?;
        let mut overlay = Picture::new(DVec2::new(width.into(), height.into()));
        for (shot, is_ghost) in ghost_first(shot, ghost) {
            overlay.balls(shot, time, viewport, is_ghost);
        }
        let clock = format!("{time:.2} s, played at {speed}×");
        overlay.text(DVec2::new(12.0, viewport.size.y + 9.0), "start", 13, TEXT, &clock);
        let mut pixels = backdrop.clone();
        overlay.paint_over(&mut pixels, 1.0).ok_or_else(undrawable)?;

        let delay = if index + 1 == frames { LAST_DELAY } else { FRAME_DELAY };
        encoder.write_frame(&gif::Frame { delay, ..changes(&shown, &pixels, &mut colours) }).map_err(unencodable)?;
        shown = pixels;
        progress.advance(1);
    }
    encoder.into_inner().map_err(unencodable)
}

/// A frame of the pixels that changed, in the rows from the first that differs to the last.
fn changes(before: &Pixmap, after: &Pixmap, colours: &mut GifPalette) -> gif::Frame<'static> {
    let width = after.width() as usize;
    let rows = || before.data().chunks(4 * width).zip(after.data().chunks(4 * width));
    let top = rows().position(|(before, after)| before != after).unwrap_or(0);
    let bottom = rows().rposition(|(before, after)| before != after).unwrap_or(0);
    let mut indices = vec![UNCHANGED; (bottom + 1 - top) * width];
    for (indices, (before, after)) in
        indices.chunks_mut(width).zip(rows().skip(top)).filter(|(_, rows)| rows.0 != rows.1)
    {
        let pixels = before.as_chunks::<4>().0.iter().zip(after.as_chunks::<4>().0);
        for (index, (_, &[red, green, blue, _])) in indices.iter_mut().zip(pixels).filter(|(_, pair)| pair.0 != pair.1)
        {
            *index = colours.nearest([red, green, blue]);
        }
    }
    gif::Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        transparent: Some(UNCHANGED),
        dispose: gif::DisposalMethod::Keep,
        buffer: indices.into(),
        ..gif::Frame::default()
    }
}

/// The GIF's palette: every colour that is drawn, with the blends that smooth its edges.
struct GifPalette {
    list: Vec<Rgb>,
    known: HashMap<Rgb, u8>,
}

impl GifPalette {
    fn of(shot: &Shot, ghost: Option<&Shot>) -> Self {
        const BLENDS: usize = 10;
        let finish = table::Finish::of(&shot.scene);
        let static_marks =
            table::static_marks(&shot.scene, &shot.scene.boundary(), finish).into_iter().map(|mark| match mark {
                Mark::Area(_, colour) | Mark::Disc(_, _, colour) | Mark::Line(_, _, colour) => colour,
            });
        let inks = ghost_first(shot, ghost).flat_map(|(shot, _)| traces::inks(shot));
        let mut drawn: Vec<Rgb> =
            inks.flat_map(|ink| [ink.on_dark, table::ball_fill(ink)]).chain(static_marks).collect();
        drawn.sort_unstable();
        drawn.dedup();
        let pairs = [[[0xff; 3], TEXT]].into_iter().chain(drawn.into_iter().map(|colour| [colour, finish.cloth]));
        let blends = |[from, to]: [Rgb; 2]| {
            spaced(0.0, 1.0, BLENDS)
                .map(move |share| vector(from).lerp(vector(to), share).round().to_array().map(|part| part as u8))
        };
        let mut list: Vec<Rgb> = pairs.flat_map(blends).collect();
        list.resize(usize::from(UNCHANGED), finish.cloth);
        Self { list, known: HashMap::new() }
    }

    fn nearest(&mut self, colour: Rgb) -> u8 {
        let distance = |index: &u8| vector(self.list[usize::from(*index)]).distance_squared(vector(colour));
        let search = || (0..UNCHANGED).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        *self.known.entry(colour).or_insert_with(search)
    }
}

fn vector(colour: Rgb) -> DVec3 {
    colour.map(f64::from).into()
}
