//! Videos of the table: each with its outline, its tracks and its fitted shot drawn over it.

use egui::{Align2, FontId, Panel, Sense, Stroke, Ui, vec2};

use super::camera::{describe, height_box};
use super::control;
use super::picture::{CornerPointer, Picture, Texture};
use crate::formats::disk;
use crate::formats::native::builtin;
use crate::lab::calibration::CalibrationPlan;
use crate::output::figure::palette;
use crate::sim::math::spaced;
use crate::text::{counted, excerpt};
use crate::track::Track;
use crate::track::camera::{CORNERS, Camera};
use crate::track::video::ClipWarningKind;
use crate::workbench::jobs::Player;
use crate::workbench::panes::theme::rgb;
use crate::workbench::panes::widgets;
use crate::workbench::recovery::{ClipShot, OpenClip};
use crate::workbench::state::{Action, ClipAction, Page, Purpose, State, Study, wording};

#[derive(Default)]
pub struct ClipsPage {
    player: Option<Player>,
    texture: Texture,
    corners: CornerPointer,
    /// The place of the clip that is shown, if none of its shots is.
    clip: usize,
    /// The shot that was last made the live one, and the study that there was then.
    watched: Option<(String, Option<Study>)>,
    /// The ball that has been clicked, and whether the next click swaps it.
    ball: Option<usize>,
    is_swapping: bool,
}

pub fn buttons(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let clips = &state.footage.clips;
    if clips.pending() > 0 {
        ui.label(format!("Following the balls: {} to go", counted(clips.pending(), "clip")));
        widgets::progress(ui, &clips.following);
    } else if !state.footage.tracks.is_empty() {
        widgets::button(ui, "Save the tracks…", "With your corrections", Action::Ask(Purpose::SaveTracks), actions);
        if widgets::main_button(ui, "Calibrate", true)
            .on_hover_text("Find the table's constants from these shots")
            .clicked()
        {
            actions
                .extend([Action::GoTo(Page::Fit), Action::Study(Some(CalibrationPlan::usual(state.scene()).into()))]);
        }
    }
}

/// A video does not show how large its table is.
fn ask_for_the_table(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    const TABLES: [(&str, &str); 6] = [
        ("Pool, 9 ft", "pool-measured"),
        ("Pool, 7 ft", "pool-7ft"),
        ("Snooker, 12 ft", "snooker-measured"),
        ("Snooker, 6 ft", "snooker-6ft"),
        ("Carom", "carom-match"),
        ("Sagu", "sagu"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.strong("Which table is this?");
        for (label, name) in TABLES {
            if ui.button(label).clicked() {
                actions.push(
                    builtin::preset(name)
                        .map_or_else(Action::Complain, |preset| ClipAction::OnTable(Some(preset.into())).into()),
                );
            }
        }
        let label = format!("The one on the left, {}", state.editor.table().name());
        widgets::button(ui, &label, "For another size, set it there first", ClipAction::OnTable(None), actions);
    });
}

impl ClipsPage {
    pub fn show(&mut self, ui: &mut Ui, state: &State, shot_id: &mut Option<String>, actions: &mut Vec<Action>) {
        let clips = &state.footage.clips;
        Panel::left("clips").resizable(false).exact_size(190.0).show(ui, |ui| self.list(ui, state, shot_id, actions));
        let has_it = |clip: &OpenClip| clip.shots.iter().any(|shot| Some(&shot.track.id) == shot_id.as_ref());
        self.clip = clips.list.iter().position(has_it).unwrap_or(self.clip.min(clips.list.len() - 1));
        let clip = &clips.list[self.clip];
        let shot = clip.shots.iter().find(|shot| Some(&shot.track.id) == shot_id.as_ref()).or(clip.shots.first());
        *shot_id = shot.map(|shot| shot.track.id.clone());
        let place = control::place_of(state, shot_id.as_deref());

        let ui =
            &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap().shrink2(vec2(6.0, 0.0))));
        if clips.is_table_known {
            self.clip_controls(ui, state, clip, actions);
        } else {
            ask_for_the_table(ui, state, actions);
        }
        if let Some(place) = place {
            self.keep_it_live(ui, state, place, actions);
            self.ball_controls(ui, state, place, actions);
        }
        self.video(ui, state, clip, shot, actions);
    }

    fn list(&mut self, ui: &mut Ui, state: &State, shot_id: &mut Option<String>, actions: &mut Vec<Action>) {
        let clips = &state.footage.clips;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (place, clip) in clips.list.iter().enumerate() {
                let is_troubled = clips.errors.contains_key(&clip.path)
                    || clip.warnings.iter().any(|warning| warning.kind != ClipWarningKind::ClockRepaired);
                let name = excerpt(&disk::stem(&clip.path));
                ui.horizontal(|ui| {
                    if widgets::remove_button(ui, &format!("Close {name}")) {
                        actions.push(ClipAction::Remove(place).into());
                    }
                    let label = format!("{}{name}", if is_troubled { "⚠ " } else { "" });
                    if ui.add(egui::Button::selectable(place == self.clip, label).truncate()).clicked() {
                        self.clip = place;
                        *shot_id = None;
                    }
                });
                for (ClipShot { track, .. }, number) in clip.shots.iter().zip(1..).filter(|_| clip.shots.len() > 1) {
                    let label = format!("      Shot {number}, from {:.0} s", track.clock_start);
                    if ui.selectable_label(Some(&track.id) == shot_id.as_ref(), label).clicked() {
                        *shot_id = Some(track.id.clone());
                    }
                }
            }
        });
    }

    fn clip_controls(&self, ui: &mut Ui, state: &State, clip: &OpenClip, actions: &mut Vec<Action>) {
        let clips = &state.footage.clips;
        match (clips.errors.get(&clip.path), &clip.camera) {
            (Some(error), _) => {
                ui.colored_label(ui.visuals().error_fg_color, widgets::sentence(&wording::in_words(error)))
            }
            (None, Some(camera)) if clip.corners.len() == CORNERS.len() => {
                ui.label(format!("The outline should lie on the cushions' noses. {}", describe(camera)))
            }
            _ if clips.pending() > 0 => ui.label("Looking for the table and the balls…"),
            _ => ui.label(CornerPointer::instruction(clip.corners.len())),
        };
        ui.horizontal_wrapped(|ui| {
            actions.extend(height_box(ui, clip.height).map(|height| ClipAction::Height(self.clip, height).into()));
            let has_other_sizes = clip.camera.is_some_and(|camera| camera.setup().table != state.scene().taped());
            let is_next = clips.pending() == 0 && (clip.shots.is_empty() || has_other_sizes);
            let again = widgets::main_button(ui, "Follow the balls again", is_next);
            if again.on_hover_text("With these corners, and the table's sizes on the left. Swaps are undone").clicked()
            {
                actions.push(ClipAction::Follow(self.clip).into());
            }
            widgets::button(
                ui,
                "Click the corners",
                "If they are far out",
                ClipAction::ClickCorners(self.clip),
                actions,
            );
            if clips.list.len() > 1 && clip.corners.len() == CORNERS.len() {
                widgets::button(
                    ui,
                    "Use for all",
                    "These corners and this height",
                    ClipAction::ShareCorners(self.clip),
                    actions,
                );
            }
        });
        let (repairs, faults): (Vec<_>, Vec<_>) =
            clip.warnings.iter().partition(|warning| warning.kind == ClipWarningKind::ClockRepaired);
        for (warnings, colour) in [(faults, ui.visuals().warn_fg_color), (repairs, ui.visuals().weak_text_color())] {
            let sentences: Vec<String> = warnings.iter().map(|warning| widgets::sentence(&warning.message)).collect();
            if !sentences.is_empty() {
                ui.add(egui::Label::new(egui::RichText::new(sentences.join(" ")).color(colour)).truncate());
            }
        }
    }

    /// Makes the shown shot the live one when it is chosen or fitted, so that the time cursor runs through it.
    fn keep_it_live(&mut self, ui: &mut Ui, state: &State, place: usize, actions: &mut Vec<Action>) {
        let (id, study) = (&state.footage.tracks[place].id, &state.footage.study);
        let is_of_this_study = |then: &Option<Study>| {
            then.as_ref().zip(study.as_ref()).map_or(study.is_none(), |(then, now)| then.is(now))
        };
        let is_new = !self.watched.as_ref().is_some_and(|(watched, then)| watched == id && is_of_this_study(then));
        if is_new || (live_track(state, id).is_none() && ui.button("Play this shot").clicked()) {
            self.ball = None;
            self.watched = Some((id.clone(), study.clone()));
            actions.push(ClipAction::Watch(place).into());
        }
    }

    fn ball_controls(&mut self, ui: &mut Ui, state: &State, place: usize, actions: &mut Vec<Action>) {
        let track = &state.footage.tracks[place];
        ui.horizontal(|ui| {
            ui.set_height(ui.spacing().interact_size.y);
            let Some(id) = self.ball.and_then(|ball| track.ball_ids().nth(ball)) else {
                self.is_swapping = false;
                return drop(
                    ui.weak("Rings are the tracks, and lines the simulation. Click a ball to delete or swap it."),
                );
            };
            ui.strong(format!("Ball {id}"));
            let mut choices = state.footage.choices_of(track);
            let was_deleted = choices.balls_left_out.extract_if(.., |other| other == id).count() > 0;
            if ui.button(if was_deleted { "Bring it back" } else { "Delete it" }).clicked() {
                choices.balls_left_out.extend((!was_deleted).then(|| id.into()));
                actions.extend([Action::Choose(place, choices.into()), ClipAction::Refit.into()]);
            }
            ui.toggle_value(&mut self.is_swapping, "Swap it with…");
            if self.is_swapping {
                ui.label("Click the other. Each takes the other's path from this moment on.");
            }
        });
    }

    fn video(
        &mut self,
        ui: &mut Ui,
        state: &State,
        clip: &OpenClip,
        shot: Option<&ClipShot>,
        actions: &mut Vec<Action>,
    ) {
        // A fit may start later than its shot.
        let live = shot.and_then(|shot| Some(live_track(state, &shot.track.id)?.clock_start - shot.track.clock_start));
        let cursor = live.map_or(0.0, |lead| state.playback.cursor + lead.max(0.0));
        let in_the_clip = shot.map_or(0.0, |shot| shot.frames.in_the_clip(cursor));
        let frame = self
            .player
            .get_or_insert_with(|| Player::new(&state.jobs))
            .frame((clip.path.clone(), in_the_clip))
            .cloned();
        if let Some(Err(error)) = &frame {
            ui.colored_label(ui.visuals().error_fg_color, widgets::sentence(&wording::in_words(error)));
        }
        let frame = frame.and_then(Result::ok);
        let texture = frame.as_ref().map(|frame| self.texture.of(ui, frame, &frame.picture));
        let (response, picture) = Picture::allocate(ui, clip.size, texture, "Video");
        if let Some(camera) = &clip.camera {
            picture.paint_table(camera);
        }
        if let Some((shot, camera)) = shot.zip(clip.camera.as_ref()) {
            let time = frame.map_or(cursor, |frame| shot.frames.in_the_track(frame.time));
            if let Some(lead) = live {
                paint_run(&picture, camera, state, time - lead.max(0.0));
            }
            self.balls(ui, state, &picture, (&shot.track, camera), time, actions);
        }
        if state.footage.clips.is_table_known {
            let moved = self.corners.show(&response, &picture, &clip.corners);
            actions.extend(moved.map(|(corner, pixel)| ClipAction::Corner(self.clip, corner, pixel).into()));
            if response.drag_stopped() && shot.is_some() {
                actions.push(ClipAction::Refit.into());
            }
        }
    }

    /// Each ball's track, and a ring where it is at a time, which can be clicked.
    fn balls(
        &mut self,
        ui: &mut Ui,
        state: &State,
        picture: &Picture,
        (track, camera): (&Track, &Camera),
        time: f64,
        actions: &mut Vec<Action>,
    ) {
        let deleted = state.footage.choices_of(track).balls_left_out;
        for (ball, (ball_track, ink)) in track.balls.iter().zip(palette::of_balls(track.ball_ids())).enumerate() {
            let is_deleted = deleted.contains(&ball_track.id);
            let colour = rgb(ink.on_dark).gamma_multiply(if is_deleted { 0.35 } else { 1.0 });
            if !is_deleted {
                picture.paint_samples(ball_track, camera, colour);
            }
            let (centre, radius) = picture.ball_at(ball_track.at(time), camera);
            let ring = radius + 3.0;
            let response = ui.interact(
                egui::Rect::from_center_size(centre, vec2(2.0, 2.0) * ring),
                ui.scope_id().with(ball),
                Sense::click(),
            );
            widgets::named(&response, &format!("Tracked ball {}", ball_track.id));
            let is_marked = self.ball == Some(ball) || response.hovered();
            picture.painter.circle_stroke(centre, ring, Stroke::new(if is_marked { 3.0 } else { 1.5 }, colour));
            if is_marked || is_deleted {
                let label = if is_deleted { "deleted" } else { &ball_track.id };
                picture.painter.text(
                    centre - vec2(0.0, ring),
                    Align2::CENTER_BOTTOM,
                    label,
                    FontId::proportional(13.0),
                    colour,
                );
            }
            if response.clicked() {
                if let Some(first) = self.ball.filter(|first| self.is_swapping && *first != ball) {
                    actions.extend([
                        ClipAction::Swap(track.id.clone(), [first, ball], time).into(),
                        ClipAction::Refit.into(),
                    ]);
                }
                self.ball = (!std::mem::take(&mut self.is_swapping) && self.ball != Some(ball)).then_some(ball);
            }
        }
    }
}

/// The track that the live shot follows, if it is this shot's.
fn live_track<'a>(state: &'a State, id: &str) -> Option<&'a Track> {
    state.runs.preview.track.as_deref().filter(|track| track.id == id)
}

/// Run A's paths, and a dot for each of its balls at a time.
fn paint_run(picture: &Picture, camera: &Camera, state: &State, time: f64) {
    const POINTS: usize = 240;
    let run = &state.a().shot.run;
    for (ball, ink) in state.a().inks.iter().enumerate() {
        let colour = rgb(ink.on_dark);
        let at = |time: f64| picture.ball_at(run.place_at(ball, time.clamp(0.0, run.duration)), camera).0;
        if run.events.iter().any(|event| event.involves(ball)) {
            let contacts = run.events.iter().filter(|event| event.involves(ball)).map(|event| event.t).take(POINTS);
            let mut times: Vec<f64> = spaced(0.0, run.duration, POINTS).chain(contacts).collect();
            times.sort_by(f64::total_cmp);
            let mut points: Vec<_> = times.into_iter().map(at).collect();
            points.dedup();
            picture.painter.line(points, Stroke::new(1.0, colour));
            picture.painter.circle(at(time), 3.5, colour, Stroke::new(1.0, egui::Color32::BLACK));
        }
    }
}
