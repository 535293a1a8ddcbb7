//! A run as a table: a row for each ball at each sample, or for each event.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use crate::error::Result;
use crate::sim::run::Shot;
use crate::text::printable_lines;
use crate::track::Track;

const MAX_ROWS: f64 = 50e6;
const HEADER: &str =
    "t,ball,state,x,y,z,vx,vy,vz,wx,wy,wz,slip,translational_energy,rotational_energy,potential_energy";

/// A user's text in a cell. A leading apostrophe stops a spreadsheet from running it as a formula.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let shown = printable_lines(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{shown}").into() } else { shown }
}

/// A CSV writer that leaves the header to its caller.
pub(super) fn writer<W: io::Write>(out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().has_headers(false).from_writer(out)
}

pub(super) fn save_table<'a>(
    path: &Path,
    header: impl IntoIterator<Item = &'a str>,
    write_rows: impl FnOnce(&mut csv::Writer<&mut dyn io::Write>) -> csv::Result<()>,
) -> Result<()> {
    crate::formats::write_atomically(path, |out| {
        let mut table = writer(out);
        table.write_record(header)?;
        write_rows(&mut table)?;
        table.flush()
    })
}

/// Writes every ball's state, sampled from time zero through the end, both included.
pub fn save(shot: &Shot, rate: f64, path: &Path) -> Result<()> {
    let run = &shot.run;
    let times = run.sample_times(rate, MAX_ROWS).map_err(|error| error.at("--rate"))?;
    save_table(path, HEADER.split(','), |table| {
        for t in times {
            for (ball, body) in run.bodies.iter().enumerate() {
                let (state, motion_state) = run.state_at(ball, t);
                let slip = state.slip(body.radius).length();
                let potential = if motion_state.in_play() { body.potential_energy(&state, run.gravity) } else { 0.0 };
                let rest = [slip, body.translational_energy(&state), body.rotational_energy(&state), potential];
                table.serialize((
                    t,
                    text_cell(shot.id(ball)),
                    motion_state,
                    state.position + 0.0,
                    state.velocity + 0.0,
                    state.spin + 0.0,
                    rest,
                ))?;
            }
        }
        Ok(())
    })
}

/// A row for each event. Its place is its first ball's, and its normal the direction in which that ball is pushed.
pub fn save_events(shot: &Shot, path: &Path) -> Result<()> {
    const HEADER: &str =
        "t,kind,ball,other,x,y,normal_x,normal_y,normal_z,normal_impulse,tangential_impulse,loss,regime";
    save_table(path, HEADER.split(','), |table| {
        for event in &shot.run.events {
            table.serialize((
                event.t,
                event.kind,
                [Some(event.ball), event.other].map(|ball| ball.map(|ball| text_cell(shot.id(ball.into())))),
                shot.run.place_at(event.ball.into(), event.t) + 0.0,
                event.normal + 0.0,
                [event.normal_impulse, event.tangential_impulse, event.loss + 0.0],
                event.regime,
            ))?;
        }
        Ok(())
    })
}

/// Measured samples under a run's header, with what was not measured left empty.
///
/// Two more columns have the shot's id and, on its first row, its table.
pub fn save_tracks(tracks: &[Track], path: &Path) -> Result<()> {
    save_table(path, HEADER.split(',').chain(["shot", "preset"]), |table| {
        for track in tracks {
            let rows = track
                .balls
                .iter()
                .flat_map(|ball_track| ball_track.samples.iter().map(move |sample| (sample, &ball_track.id)));
            let mut rows: Vec<_> = rows.collect();
            rows.sort_by(|a, b| a.0.t.total_cmp(&b.0.t));
            let brief = track.table.as_deref().map(crate::formats::native::preset::to_compact);
            let mut preset = brief.map(|brief| brief.as_str().map_or_else(|| brief.to_string(), String::from));
            for (sample, id) in rows {
                table.serialize((
                    sample.t,
                    text_cell(id),
                    "",
                    sample.position,
                    sample.log_columns(),
                    [""; 4],
                    text_cell(&track.id),
                    text_cell(&preset.take().unwrap_or_default()),
                ))?;
            }
        }
        Ok(())
    })
}
