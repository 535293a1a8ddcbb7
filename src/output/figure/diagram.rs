//! A diagram for print: a white table with numbered diamonds, each contact labelled, the stroke, and a caption.

use glam::DVec2;

use super::palette::{self, Rgb};
use super::picture::{PinnedRun, TableViewport};
use super::svg::{Picture, TEXT};
use super::table::Finish;
use super::traces;
use crate::formats::native::catalogue::TableKind;
use crate::lab::measure::words;
use crate::lab::setup::DIAMOND_SETBACK;
use crate::sim::math::brief;
use crate::sim::model::{Rail, Scene, Strike};
use crate::sim::run::{Event, EventKind, Shot};

/// The most room that the table takes, in pixels.
const TABLE_ROOM: DVec2 = DVec2::new(1100.0, 640.0);
/// Of a break's contacts only the first are labelled, since more would hide the table.
const MAX_LABELS: usize = 24;
const LINE_HEIGHT: f64 = 19.0;
/// Where the columns of the list of contacts start, to the right of the stroke, in pixels.
const LIST_COLUMNS: [f64; 2] = [330.0, 720.0];
const LABEL_RADIUS: f64 = 8.5;
const WHITE: Rgb = [0xff; 3];

impl Picture {
    /// A run's diagram, with a second run and any pins dashed.
    pub fn of_diagram(shot: &Shot, ghost: Option<&Shot>, pins: &[PinnedRun]) -> Self {
        let scene = &shot.scene;
        let viewport = TableViewport::of(shot, TABLE_ROOM);
        let mut picture = Self::new(viewport.size);
        let caption = if scene.name.is_empty() { "Untitled shot" } else { &scene.name };
        picture.text(DVec2::new(12.0, 24.0), "start", 20, TEXT, caption);
        let source = shot.run.imported_from.clone();
        let source = source
            .unwrap_or_else(|| format!("{}, {} cushion", scene.constants().name, scene.params.cushion.model.title()));
        picture.text(DVec2::new(viewport.size.x - 12.0, 24.0), "end", 13, TEXT, &source);
        picture.table(scene, Finish::WHITE, viewport);
        picture.number_the_diamonds(scene, viewport);

        for pin in pins {
            picture.run(&pin.shot, true, viewport, |_| pin.ink.on_light);
        }
        if let Some(ghost) = ghost {
            picture.run(ghost, true, viewport, |_| palette::GREY.on_light);
        }
        let inks = traces::inks(shot);
        picture.run(shot, false, viewport, |ball| inks[ball].on_light);
        picture.named_balls(shot, viewport);

        let is_labelled =
            |event: &&Event| event.kind.is_rail() || matches!(event.kind, EventKind::Ball | EventKind::Pocket);
        let contacts: Vec<&Event> = shot.run.events.iter().filter(is_labelled).collect();
        picture.label_contacts(shot, &contacts[..contacts.len().min(MAX_LABELS)], viewport);
        picture.stroke_and_contacts(shot, &contacts);
        if let Some(ghost) = ghost {
            picture.key_line(&ghost.title(), palette::GREY.on_light);
        }
        for pin in pins {
            picture.key_line(&pin.name, pin.ink.on_light);
        }
        picture
    }

    fn number_the_diamonds(&mut self, scene: &Scene, viewport: TableViewport) {
        let kind = TableKind::of(scene);
        let params = &scene.params;
        for &rail in Rail::ALL.iter().filter(|_| kind.is_billiards() && kind != TableKind::Snooker) {
            for diamond in 1..rail.diamonds() as u32 {
                let place = rail.beside(params.at_diamonds(DVec2::splat(diamond.into())), -DIAMOND_SETBACK, params);
                let is_at_a_side_pocket = kind == TableKind::Pool && rail.axis() == 0 && diamond == 4;
                let aside = if rail.axis() == 0 { DVec2::new(10.0, 4.0) } else { DVec2::new(0.0, 17.0) };
                if !is_at_a_side_pocket {
                    self.text(viewport.place(place) + aside, "middle", 12, TEXT, &diamond.to_string());
                }
            }
        }
    }

    /// Each ball where it starts, with its id, and a ring where it stops.
    fn named_balls(&mut self, shot: &Shot, viewport: TableViewport) {
        /// A longer id would not fit on its ball, and goes beside it unless the table is crowded.
        const MAX_LETTERS_ON_A_BALL: usize = 2;
        const MAX_NAMED_BESIDE: usize = 8;
        for (ball, ink) in traces::inks(shot).into_iter().enumerate() {
            let radius = viewport.pixels(shot.run.bodies[ball].radius).max(3.0);
            let [start, end] = [0.0, shot.run.duration].map(|time| viewport.place(shot.run.place_at(ball, time)));
            if shot.run.final_state(ball).1.in_play() {
                self.disc(end, radius, ink.on_light, true);
            }
            let is_white = ink == palette::PLAIN;
            self.disc(start, radius, if is_white { WHITE } else { ink.on_light }, false);
            self.disc(start, radius, TEXT, true);
            let id = shot.id(ball);
            if id.chars().count() <= MAX_LETTERS_ON_A_BALL {
                self.text(start + 4.0 * DVec2::Y, "middle", 11, if is_white { TEXT } else { WHITE }, id);
            } else if shot.scene.balls.len() <= MAX_NAMED_BESIDE {
                // Above or below, whichever is farther from where any ball stops.
                let stops = (0..shot.scene.balls.len())
                    .map(|other| viewport.place(shot.run.place_at(other, shot.run.duration)));
                let room = |place: DVec2| stops.clone().map(|stop| stop.distance(place)).fold(4.0 * radius, f64::min);
                let [below, above] = [1.0, -1.0].map(|side| start + side * (radius + 9.0) * DVec2::Y);
                let place = if room(above) > room(below) { above } else { below };
                self.text(place + 4.0 * DVec2::Y, "middle", 12, TEXT, id);
            }
        }
    }

    /// A dot at each contact, and its letter at the nearest place towards the middle that no other has taken.
    fn label_contacts(&mut self, shot: &Shot, contacts: &[&Event], viewport: TableViewport) {
        let starts = shot.scene.balls.iter().map(|ball| viewport.place(ball.place));
        let mut taken: Vec<DVec2> = starts.collect();
        for (event, index) in contacts.iter().zip(0..) {
            let contact = viewport.place(shot.run.place_at(event.ball.into(), event.t));
            let inwards = (viewport.place(DVec2::ZERO) - contact).normalize_or(DVec2::Y);
            let ways = [inwards, inwards.perp(), -inwards.perp()];
            let mut places =
                (1..=8).flat_map(|step| ways.map(|way| contact + way * 2.4 * LABEL_RADIUS * f64::from(step)));
            let place = places.find(|place| taken.iter().all(|other| other.distance(*place) > 2.2 * LABEL_RADIUS));
            let place = place.unwrap_or(contact);
            taken.push(place);
            self.line([contact, place], palette::GREY.on_light, 0.7, false);
            self.disc(contact, 2.2, TEXT, false);
            self.label(place, index);
        }
    }

    /// Contacts go by letters, since balls and diamonds have the numbers.
    fn label(&mut self, place: DVec2, index: u8) {
        self.disc(place, LABEL_RADIUS, WHITE, false);
        self.disc(place, LABEL_RADIUS, TEXT, true);
        self.text(place + 4.0 * DVec2::Y, "middle", 11, TEXT, &char::from(b'A' + index).to_string());
    }

    fn stroke_and_contacts(&mut self, shot: &Shot, contacts: &[&Event]) {
        const STROKE_HEIGHT: f64 = 100.0;
        let listed = contacts.len().min(MAX_LABELS);
        let rows = listed.div_ceil(LIST_COLUMNS.len()).max(4);
        let top = self.grow(((rows + 1) as f64 * LINE_HEIGHT).max(STROKE_HEIGHT) + 10.0) + 12.0;
        if let Some(strike) = &shot.scene.strike {
            self.stroke(strike, top);
        }
        for (event, index) in contacts[..listed].iter().zip(0_u8..) {
            let place = DVec2::new(
                LIST_COLUMNS[usize::from(index) / rows],
                top + (usize::from(index) % rows) as f64 * LINE_HEIGHT,
            );
            self.label(place, index);
            self.text(place + DVec2::new(15.0, 4.5), "start", 13, TEXT, &words::event(shot, event));
        }
        if contacts.len() > listed {
            let place = DVec2::new(LIST_COLUMNS[1] + 15.0, top + rows as f64 * LINE_HEIGHT + 4.5);
            self.text(place, "start", 13, TEXT, &format!("and {} more contacts", contacts.len() - listed));
        }
    }

    /// The ball's face with the tip on it, and the stroke in figures.
    fn stroke(&mut self, strike: &Strike, top: f64) {
        const RADIUS: f64 = 38.0;
        let centre = DVec2::new(14.0 + RADIUS, top + RADIUS - 6.0);
        self.disc(centre, RADIUS, TEXT, true);
        for axis in DVec2::AXES {
            self.line([centre - RADIUS * axis, centre + RADIUS * axis], palette::GREY.on_light, 0.7, false);
        }
        self.disc(centre + RADIUS * DVec2::new(strike.side, -strike.top), 5.5, TEXT, false);
        let offset =
            |radii: f64, ways: [&str; 2]| format!("{} {}", brief(radii.abs(), 2), ways[usize::from(radii < 0.0)]);
        let tip = match strike.tip() {
            DVec2::ZERO => "tip at the centre".into(),
            _ => format!(
                "tip {}, {} (radii)",
                offset(strike.side, ["right", "left"]),
                offset(strike.top, ["up", "down"])
            ),
        };
        let lines = [
            format!("cue speed {} m/s", brief(strike.speed, 3)),
            format!("aim {}°", brief(strike.aim_deg, 4)),
            tip,
            format!("cue raised {}°", brief(strike.elevation_deg, 3)),
        ];
        for (line, row) in lines.iter().zip(0..) {
            self.text(
                DVec2::new(centre.x + RADIUS + 12.0, top + 4.5 + f64::from(row) * LINE_HEIGHT),
                "start",
                13,
                TEXT,
                line,
            );
        }
    }
}
