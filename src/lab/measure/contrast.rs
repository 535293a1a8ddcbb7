//! One contact in two runs, side by side, and the cause of what differs.

use super::diff::Diff;
use super::impact::{self, CushionBounce, Incidence};
use super::{Aspect, alignment, words};
use crate::sim::math::{brief, degrees_of, fixed};
use crate::sim::model::{BallState, Group, PARAMS, Params, Regime, Spec};
use crate::sim::run::{Event, EventKind, Shot};
use crate::text::listed;

/// Two arrivals are the same while their velocities, and the speeds of their surfaces, differ by less than this share
/// of the speed. Less could not be seen in the rebound.
const SAME_ARRIVAL: f64 = 1e-3;
/// A smaller difference between two rebounds is not put down to anything, m/s.
const NEGLIGIBLE_SPEED: f64 = 1e-6;

/// One quantity of a contact, in run A and in run B.
pub struct ContrastRow {
    /// The measure that gives the value.
    pub aspect: Aspect,
    pub label: &'static str,
    pub values: [f64; 2],
}

impl ContrastRow {
    /// B's value less A's. Headings are compared round the circle.
    pub fn difference(&self) -> f64 {
        let difference = self.values[1] - self.values[0];
        if self.aspect.is_a_heading() { libm::remainder(difference, 360.0) } else { difference }
    }
}

pub struct Contrast {
    /// Of two balls, they are about the faster.
    pub rows: Vec<ContrastRow>,
    pub regimes: [Option<Regime>; 2],
    /// A few sentences on why the two differ.
    pub cause: String,
    /// Where the runs have different cushion models, a sentence on each.
    pub models: Vec<String>,
}

/// A contact as one run has it, for one ball.
struct Side<'a> {
    shot: &'a Shot,
    event: &'a Event,
    before: BallState,
    after: BallState,
    bounce: Option<CushionBounce>,
}

impl<'a> Side<'a> {
    fn of(shot: &'a Shot, event: &'a Event, ball: usize) -> Self {
        let states = shot.run.across(event, ball);
        Self { shot, event, before: states.before, after: states.after, bounce: impact::bounce(&shot.run, event) }
    }

    fn params(&self) -> &Params {
        &self.shot.scene.params
    }

    fn value(&self, aspect: Aspect) -> Option<f64> {
        let heading = |state: &BallState| state.velocity.truncate().try_normalize().map(degrees_of);
        match aspect {
            Aspect::AngleIn => Some(self.bounce.as_ref()?.angle_in),
            Aspect::AngleOut => Some(self.bounce.as_ref()?.angle_out),
            Aspect::ReboundRatio => Some(self.bounce.as_ref()?.ratio),
            Aspect::HeadingIn => heading(&self.before).filter(|_| self.bounce.is_none()),
            Aspect::HeadingOut => heading(&self.after).filter(|_| self.bounce.is_none()),
            Aspect::Throw => Some(impact::throw(&self.shot.run, self.event)?.degrees),
            Aspect::SpeedIn => Some(self.before.velocity.truncate().length()),
            Aspect::SpeedOut => Some(self.after.velocity.truncate().length()),
            Aspect::SpinIn => Some(self.before.spin.z),
            Aspect::SpinOut => Some(self.after.spin.z),
            Aspect::NormalImpulse => Some(self.event.normal_impulse),
            Aspect::TangentialImpulse => Some(self.event.tangential_impulse),
            _ => Some(self.event.loss),
        }
    }
}

const ROWS: [(Aspect, &str); 13] = [
    (Aspect::AngleIn, "angle in"),
    (Aspect::HeadingIn, "heading in"),
    (Aspect::SpeedIn, "speed in"),
    (Aspect::SpinIn, "side spin in"),
    (Aspect::AngleOut, "angle out"),
    (Aspect::HeadingOut, "heading out"),
    (Aspect::SpeedOut, "speed out"),
    (Aspect::SpinOut, "side spin out"),
    (Aspect::Throw, "throw"),
    (Aspect::ReboundRatio, "rebound ratio"),
    (Aspect::NormalImpulse, "normal impulse"),
    (Aspect::TangentialImpulse, "friction impulse"),
    (Aspect::EnergyLost, "energy lost"),
];

impl Contrast {
    /// For the event of A with this index. `None` if it is no contact, or B has no such contact.
    pub fn at(a: &Shot, b: &Shot, index: usize) -> Option<Self> {
        let event = a.run.events.get(index).filter(|event| event.kind.is_contact())?;
        let other = &b.run.events[alignment::counterpart(a, b, index)?];
        let speed = |ball: &usize| a.run.across(event, *ball).before.velocity.length();
        let ball = event.balls().max_by(|one, other| speed(one).total_cmp(&speed(other)))?;
        let sides = [Side::of(a, event, ball), Side::of(b, other, b.scene.ball_index(a.id(ball)).ok()?)];
        let row = |(aspect, label)| {
            Some(ContrastRow { aspect, label, values: [sides[0].value(aspect)?, sides[1].value(aspect)?] })
        };
        let rows = ROWS.into_iter().filter_map(row).collect();
        Some(Self { rows, regimes: [event.regime, other.regime], cause: cause(&sides, ball), models: models(&sides) })
    }

    pub fn at_first_divergence(a: &Shot, b: &Shot, diff: &Diff) -> Option<Self> {
        Self::at(a, b, diff.event_pairs.iter().find(|pair| pair.difference.is_some())?.in_a?)
    }
}

fn cause(sides @ [a, b]: &[Side<'_>; 2], ball: usize) -> String {
    let name = words::ball(a.shot.id(ball));
    let radius = a.shot.run.bodies[ball].radius;
    let gap = |one: &BallState, other: &BallState| {
        one.velocity.distance(other.velocity).max(radius * one.spin.distance(other.spin))
    };
    let is_same_line = a.event.normal.dot(b.event.normal).abs() > 1.0 - SAME_ARRIVAL * SAME_ARRIVAL;
    if !is_same_line || gap(&a.before, &b.before) > SAME_ARRIVAL * a.before.velocity.length() {
        return format!(
            "Something earlier is the cause: {name} already arrives differently.{}",
            share_made_here(sides)
        );
    }
    if gap(&a.after, &b.after) < NEGLIGIBLE_SPEED {
        return format!("In both runs {name} arrives and leaves alike.");
    }
    let mut sentences =
        vec![format!("In both runs {name} arrives alike, so the cause is here: {}.", what_changed(sides))];
    sentences.extend(mechanism(sides));
    sentences.extend(once_rolling(sides, radius));
    sentences.extend(one_sided_tuning(sides));
    sentences.join(" ")
}

fn models(sides @ [a, b]: &[Side<'_>; 2]) -> Vec<String> {
    let [first, second] = [a, b].map(|side| side.params().cushion.model);
    let do_differ = a.event.kind.is_rail() && first != second && are_ours(sides);
    [first, second]
        .iter()
        .filter(|_| do_differ)
        .map(|model| format!("{} {}.", model.title(), model.summary()))
        .collect()
}

fn are_ours(sides: &[Side<'_>; 2]) -> bool {
    sides.iter().all(|side| side.shot.run.imported_from.is_none())
}

/// The law, or the constants, that act in this contact and differ between the runs.
fn what_changed([a, b]: &[Side<'_>; 2]) -> String {
    if let Some(program) = [a, b].iter().find_map(|side| side.shot.run.imported_from.as_ref()) {
        return format!("one run is from {program}, which has a law of its own");
    }
    let [first, second] = [a.params(), b.params()];
    if a.event.kind.is_rail() && first.cushion.model != second.cushion.model {
        return format!("A has the {} cushion and B the {}", first.cushion.model.title(), second.cushion.model.title());
    }
    let acts_here = |spec: &&Spec<Params>| match a.event.kind {
        EventKind::Cushion | EventKind::Jaw => matches!(spec.group, Group::Model(_) | Group::Cushion),
        EventKind::Ball => spec.group == Group::Ball,
        EventKind::Strike => spec.group == Group::Cue,
        _ => spec.group == Group::Cloth,
    };
    let differing =
        PARAMS.iter().filter(acts_here).filter(|spec| spec.applies(first) && spec.get(first) != spec.get(second));
    let shown =
        |spec: &Spec<Params>, params| spec.get(params).to_number().map_or(String::new(), |number| brief(number, 4));
    let changes: Vec<String> = differing
        .map(|spec| format!("{} is {} in A and {} in B", spec.title(), shown(spec, first), shown(spec, second)))
        .collect();
    match a.event.kind {
        _ if !changes.is_empty() => listed(changes),
        EventKind::Strike => "the strokes differ".into(),
        _ => "the balls, the solver or what else touches them differ".into(),
    }
}

/// Whether it is the rebound or the friction of a cushion that turns the two paths apart.
fn mechanism([a, b]: &[Side<'_>; 2]) -> Option<String> {
    let [first, second] = [a.bounce.as_ref()?, b.bounce.as_ref()?];
    let normal = a.event.normal.truncate().try_normalize()?;
    let change = (b.after.velocity - a.after.velocity).truncate();
    let turn = second.angle_out - first.angle_out;
    let way = if turn < 0.0 { "closer to the rail" } else { "further from the rail" };
    let effect = format!("B leaves {}° {way}", fixed(turn.abs(), 1));
    Some(if change.dot(normal).abs() > change.perp_dot(normal).abs() {
        let [in_a, in_b] = [first, second].map(|bounce| fixed(100.0 * bounce.ratio, 1));
        format!("It is mostly the rebound: A gives back {in_a} % of the speed into the rail and B {in_b} %. {effect}.")
    } else {
        let along = |side: &Side<'_>| {
            side.after.velocity.truncate().perp_dot(normal) * a.before.velocity.truncate().perp_dot(normal).signum()
        };
        let [in_a, in_b] = [a, b].map(|side| fixed(along(side), 3));
        format!("It is mostly friction: the ball goes on along the rail at {in_a} m/s in A and {in_b} in B. {effect}.")
    })
}

/// Two balls may leave a cushion at like speeds, and yet roll on at different ones, since their spins differ.
fn once_rolling(sides: &[Side<'_>; 2], radius: f64) -> Option<String> {
    /// A smaller difference is not worth a sentence, as a share of the speed.
    const MIN_DIFFERENCE: f64 = 0.02;
    let speed = |side: &Side<'_>| (side.after.velocity.truncate() - 2.0 / 7.0 * side.after.slip(radius)).length();
    let [in_a, in_b] = sides.each_ref().map(speed);
    (sides[0].bounce.is_some() && (in_a - in_b).abs() > MIN_DIFFERENCE * in_a).then(|| {
        format!("Once its slip has ended it rolls at {} m/s in A and {} in B.", fixed(in_a, 2), fixed(in_b, 2))
    })
}

/// Says so if the constants of only one of two cushion models have been changed from the preset.
fn one_sided_tuning(sides: &[Side<'_>; 2]) -> Option<String> {
    let is_changed = |side: &&Side<'_>| {
        let mut own = PARAMS.iter().filter(|spec| spec.group == Group::Model(side.params().cushion.model));
        own.any(|spec| spec.get(side.params()) != spec.get(&side.shot.scene.preset.params))
    };
    let [changed] = sides.iter().filter(is_changed).collect::<Vec<_>>()[..] else { return None };
    let model = changed.params().cushion.model.title();
    (!models(sides).is_empty())
        .then(|| format!("Only {model}'s constants have been changed, so some of this is that change."))
}

/// What B's cushion would have made of A's arrival, as a sentence. Empty unless both runs are ours, at a cushion.
fn share_made_here(sides @ [a, b]: &[Side<'_>; 2]) -> String {
    let Some(incidence) = Incidence::of_event(&a.shot.run, a.event).filter(|_| are_ours(sides)) else {
        return String::new();
    };
    if a.params().cushion == b.params().cushion {
        return " The cushion is the same in both.".into();
    }
    let [in_a, in_b] = [a, b].map(|side| impact::rebound_angle(&impact::rebound(side.params(), &incidence.twist())));
    format!(" Given A's arrival, B's cushion alone would change the angle out by {:+.1}°.", in_b - in_a)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::measure::leg;
    use crate::sim::engine::play;
    use crate::sim::model::{Scene, Value};

    /// The contrast at a stun ball's nth cushion, between the plain table and one with a change.
    fn contrast(key: &str, value: Value, cushion: usize) -> Contrast {
        let text = r#"{"preset": "carom", "set": {"cushion.model": "han"},
            "balls": [{"id": "cue", "position": [0, 0.6], "velocity": [2, 1, 0]}]}"#;
        let mut scene = Scene::from_json(text).unwrap();
        let a = play(scene.clone());
        scene.set(key, value).unwrap();
        let time = leg::cushions(&a.run, 0).nth(cushion).unwrap().t;
        let index = a.run.events.iter().position(|event| event.t == time && event.kind.is_rail()).unwrap();
        Contrast::at(&a, &play(scene), index).unwrap()
    }

    #[test]
    fn the_cause_is_the_constant_that_was_changed_and_acts_as_that_constant_does() {
        let friction = contrast("cushion.han.friction", 0.1.into(), 0).cause;
        assert!(
            friction.contains("Han friction is 0.22 in A and 0.1 in B") && friction.contains("mostly friction"),
            "{friction}"
        );
        assert!(friction.contains("closer to the rail"), "{friction}");
        let rebound = contrast("cushion.han.restitution", 0.6.into(), 0);
        assert!(rebound.cause.contains("mostly the rebound"), "{}", rebound.cause);
        assert!(rebound.rows.iter().any(|row| row.aspect == Aspect::EnergyLost && row.difference() > 0.0));
    }

    #[test]
    fn a_model_is_not_blamed_for_a_change_to_its_rivals_constants() {
        let mut scene = Scene::open("round-the-table").unwrap();
        let cause = |scene: &Scene| {
            let mut rival = scene.clone();
            rival.params.cushion.model = scene.params.cushion.model.rival();
            let a = play(scene.clone());
            let index = a.run.events.iter().position(|event| event.kind.is_rail()).unwrap();
            Contrast::at(&a, &play(rival), index).unwrap().cause
        };
        assert!(!cause(&scene).contains("have been changed"));
        scene.set("cushion.mathavan.restitution", 0.7).unwrap();
        assert!(cause(&scene).contains("Only Mathavan's constants have been changed"));
    }

    #[test]
    fn a_later_contact_is_not_blamed_for_an_earlier_one() {
        assert!(
            contrast("cushion.model", "stronge".into(), 0).cause.contains("A has the Han cushion and B the Stronge")
        );
        assert!(contrast("cushion.model", "stronge".into(), 1).cause.starts_with("Something earlier"));
        assert!(contrast("cloth.slide_friction", 0.3.into(), 0).cause.ends_with("The cushion is the same in both."));
        assert!(contrast("ball.restitution", 0.8.into(), 0).cause.ends_with("arrives and leaves alike."));
    }
}
