//! Drawn clips, through a real encoder and back. These need ffmpeg, so they run only when asked for.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use super::*;
use crate::formats::Reading;
use crate::formats::opener::read_tracks;
use crate::sim::model::Preset;
use crate::track::video::drawn::{AT_A_CORNER, Film, RATE, SIZE};

pub fn film() -> Film {
    Film::new(Scene::new(Preset::open("pool-9ft").unwrap()), AT_A_CORNER, &[[1.2, 3.0, 0.0, 0.2]])
}

fn ffmpeg(options: &str) -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-y"]).args(options.split_whitespace());
    command
}

/// Writes a film with some options of ffmpeg's.
pub fn encode(film: &Film, options: &str, path: &Path) {
    let input =
        format!("-f rawvideo -pix_fmt rgb24 -s {}x{} -r {RATE} -i - -pix_fmt yuv420p {options}", SIZE.x, SIZE.y);
    let mut encoder = ffmpeg(&input).arg(path).stdin(Stdio::piped()).spawn().unwrap();
    let mut frames = encoder.stdin.take().unwrap();
    film.frames().for_each(|frame| frames.write_all(frame.picture.cells.as_flattened()).unwrap());
    drop(frames);
    assert!(encoder.wait().unwrap().success());
}

fn on_pool() -> Reading {
    Reading::new().table(Preset::open("pool-9ft").unwrap())
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_phones_rotated_hevc_at_a_variable_rate_gives_the_true_tracks() {
    let film = film();
    let folder = tempfile::tempdir().unwrap();
    let [sideways, clip] = ["sideways.mp4", "-i clip; 'one' %d:.mov"].map(|name| folder.path().join(name));
    let options = "-vf select='lt(t,2)+mod(n,3)',transpose=1 -fps_mode passthrough -c:v libx265 -preset ultrafast -crf 18 \
                   -x265-params log-level=error";
    encode(&film, options, &sideways);
    // ffmpeg 6 changed how a rotation is asked for.
    let turned = |before: &str, after: &str| {
        let mut command = ffmpeg(before);
        command.arg("-i").arg(&sideways).args(after.split_whitespace()).args(["-c", "copy"]).arg(&clip);
        command.stderr(Stdio::null()).status().unwrap().success()
    };
    assert!(turned("-display_rotation 90", "") || turned("", "-metadata:s:v rotate=90"));

    let file = read_tracks(&clip, &on_pool()).unwrap();
    assert_eq!((file.tracks.len(), file.tracks[0].balls.len(), &file.notes[..]), (1, 4, &[][..]));
    let white = file.tracks[0].samples("white").unwrap();
    let misses = white.iter().map(|&[t, x, y]| film.balls_at(t)[0].unwrap().truncate().distance(DVec2::new(x, y)));
    // The corners are found too, to a pixel, which is 3 to 8 mm. Frames counted at an even rate would be 10 cm out.
    let error = crate::sim::math::stats::rms(misses);
    assert!(error < 0.008, "{error}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_damaged_clip_a_playlist_and_a_clip_with_no_table_get_plain_answers() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, other] = ["whole.mp4", "other.mp4"].map(|name| folder.path().join(name));
    encode(&film(), "-preset ultrafast -movflags +faststart", &whole);
    let bytes = std::fs::read(&whole).unwrap();
    let read = |content: &[u8]| {
        std::fs::write(&other, content).unwrap();
        read_tracks(&other, &on_pool())
    };
    assert!(
        read(&bytes[..bytes.len() / 2])
            .unwrap()
            .notes
            .iter()
            .any(|note| note.contains("damaged") && note.contains("ends at"))
    );
    for content in [&bytes[..500], b"ffconcat version 1.0\nfile whole.mp4\n"] {
        assert!(read(content).unwrap_err().to_string().contains("other.mp4: this video cannot be read"));
    }
    assert!(ffmpeg("-f lavfi -i testsrc=d=1:s=640x360 -preset ultrafast").arg(&other).status().unwrap().success());
    assert!(read_tracks(&other, &Reading::new()).unwrap_err().to_string().contains("no table was found"));

    let clip = Clip::open(&whole, &Progress::new()).unwrap();
    let progress = Progress::new();
    progress.cancel();
    assert_eq!(clip.track(&film().camera(), &film().table, &progress).unwrap_err().kind(), crate::ErrorKind::Cancelled);
}
