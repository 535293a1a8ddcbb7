//! One cushion impact on its own, in the rail's frame: x along the cushion, y into it.

use glam::{DVec2, DVec3};

use crate::error::{Error, Result};
use crate::sim::math::{brief, degrees_of, heading};
use crate::sim::model::{Body, CushionModel, MAX_SPEED, Params, Regime, Scene};
use crate::sim::physics::cushion::{self, NoseContact, RailFrame};
use crate::sim::physics::{Rebound, Twist, ball_ball};
use crate::sim::run::{Event, Run};

/// A slower ball is not closing on the cushion, and scaling by its approach speed would overflow, m/s.
const MIN_APPROACH_SPEED: f64 = 1e-9;

/// A ball on the cloth, about to meet a cushion.
pub fn approach(velocity: [f64; 2], spin: [f64; 3], radius: f64) -> Result<Twist> {
    let twist = Twist { velocity: DVec3::new(velocity[0], velocity[1], 0.0), surface: DVec3::from(spin) * radius };
    for (field, vector) in [("velocity", twist.velocity), ("spin", twist.surface)] {
        if !(0.0..=MAX_SPEED).contains(&vector.length()) {
            let speed = brief(vector.length(), 6);
            return Err(Error::limit(format!("a speed of {speed} m/s is over the limit of {MAX_SPEED} m/s")).at(field));
        }
    }
    if velocity[1] < MIN_APPROACH_SPEED {
        return Err(Error::invalid(
            "velocity",
            format!("VY is {}; the ball must move into the cushion, so make it positive", velocity[1]),
        ));
    }
    Ok(twist)
}

/// A ball just after a cushion, before the slate acts on it. See [`Scene::cushion_impact`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// The ball's velocity along the cushion, into it, and up, m/s.
    pub velocity: [f64; 3],
    /// The ball's spin about those three axes, rad/s.
    pub spin: [f64; 3],
    /// The impulse along the contact's normal, N s.
    pub normal_impulse: f64,
    /// The size of the friction impulse, N s.
    pub tangential_impulse: f64,
    /// The work that the contact absorbed, J.
    pub loss: f64,
    #[serde(skip)]
    pub(crate) regime: Option<Regime>,
}

impl Scene {
    /// One impact of a plain ball on this scene's cushion. Its balls and its stroke play no part.
    ///
    /// The ball is on the cloth. Its velocity is along the cushion and into it, m/s, and its spin is in the same frame
    /// with z up, rad/s.
    ///
    /// ```
    /// use cushionlab::{Preset, Scene};
    ///
    /// let mut table = Scene::new(Preset::open("carom")?);
    /// table.set("cushion.model", "stronge")?;
    /// let impact = table.cushion_impact([1.0, 2.0], [0.0; 3])?;
    /// assert!(impact.velocity[1] < 0.0 && impact.loss > 0.0);
    /// # Ok::<(), cushionlab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the ball is not moving into the cushion, is over the limit of speed, or does not suit the nose's height.
    pub fn cushion_impact(&self, velocity: [f64; 2], spin: [f64; 3]) -> Result<Impact> {
        let body = self.body_of_kind(None);
        self.params.check_cushion(&body)?;
        let rebound = rebound(&self.params, &approach(velocity, spin, body.radius)?);
        if rebound.exhausted {
            return Err(Error::limit("the impact did not finish within its budget"));
        }
        Ok(Impact {
            velocity: rebound.after.velocity.into(),
            spin: (rebound.after.surface / body.radius).into(),
            normal_impulse: body.mass * rebound.normal_impulse,
            tangential_impulse: body.mass * rebound.tangential_impulse,
            loss: body.mass * rebound.loss,
            regime: rebound.regime,
        })
    }
}

/// What the chosen model does to a ball on the cloth, before the slate acts.
pub fn rebound(params: &Params, before: &Twist) -> Rebound {
    cushion::impact(&params.cushion, before, &NoseContact::on_cloth(&Body::new(params, None)))
}

/// [`rebound`] under another cushion model.
pub fn rebound_under(model: CushionModel, params: &Params, before: &Twist) -> Rebound {
    rebound(&params.with_model(model), before)
}

/// An impact as a player would describe it. Spins are surface speeds over the ball's speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Incidence {
    pub speed: f64,
    /// The angle between the path and the cushion: 90 is square on.
    pub angle_deg: f64,
    /// Topspin: 1 is natural roll.
    pub top: f64,
    /// Spin about the vertical: positive is running side.
    pub side: f64,
    /// Spin about the line of travel.
    pub swerve: f64,
}

impl Default for Incidence {
    fn default() -> Self {
        Self { speed: 1.0, angle_deg: 45.0, top: 1.0, side: 0.0, swerve: 0.0 }
    }
}

impl Incidence {
    pub fn twist(&self) -> Twist {
        let along = heading(self.angle_deg);
        let surface = (along.perp() * self.top + along * self.swerve).extend(self.side);
        Twist { velocity: along.extend(0.0) * self.speed, surface: surface * self.speed }
    }

    /// A run's cushion event, mirrored if need be so that the ball travels towards +x. `None` if it was not closing.
    pub fn of_event(run: &Run, event: &Event) -> Option<Self> {
        /// A smaller spin ratio is what rounding leaves of a zero, and its digits would fill its box on screen.
        const SPIN_ROUNDING: f64 = 1e-12;
        let ball = usize::from(event.ball);
        if !event.kind.is_rail() {
            return None;
        }
        let frame = RailFrame::facing(event.normal.truncate().try_normalize()?);
        let Twist { velocity, surface } = frame.enter(&run.across(event, ball).before, run.bodies[ball].radius);
        let flip = velocity.x.signum();
        let (along, speed) = DVec2::new(flip * velocity.x, velocity.y).normalize_and_length();
        let spin = surface * DVec3::new(1.0, flip, flip) / speed;
        let top = spin.truncate().dot(along.perp());
        let swerve = spin.truncate().dot(along);
        let [top, side, swerve] =
            [top, spin.z, swerve].map(|ratio| if ratio.abs() < SPIN_ROUNDING { 0.0 } else { ratio });
        (velocity.y > MIN_APPROACH_SPEED).then(|| Self { speed, angle_deg: degrees_of(along), top, side, swerve })
    }
}

/// The angle between the outgoing path and the cushion, in degrees: over 90 if the ball comes back along it.
pub fn rebound_angle(rebound: &Rebound) -> f64 {
    degrees_of(rebound.after.velocity.truncate() * DVec2::new(1.0, -1.0))
}

pub fn rebound_speed(rebound: &Rebound) -> f64 {
    rebound.after.velocity.truncate().length()
}

/// What friction did between two balls.
pub struct Throw {
    /// The angle from the line of centres to the change in the slower ball's velocity; positive to the left.
    pub degrees: f64,
    /// The speed of the surfaces over each other, before the impact, m/s.
    pub slip: f64,
}

/// A bounce off a cushion or a jaw, in the plane. Angles are degrees from the cushion.
pub struct CushionBounce {
    pub angle_in: f64,
    pub angle_out: f64,
    /// The speed away from the cushion, over the speed towards it.
    pub ratio: f64,
}

pub fn bounce(run: &Run, event: &Event) -> Option<CushionBounce> {
    if !event.kind.is_rail() {
        return None;
    }
    let frame = RailFrame::facing(event.normal.truncate().normalize_or_zero());
    let across = run.across(event, event.ball.into());
    let [before, after] = [across.before, across.after].map(|ball| frame.enter(&ball, 1.0).velocity.truncate());
    let angle = |velocity: DVec2| degrees_of(velocity * DVec2::new(before.x.signum(), 1.0)).abs();
    Some(CushionBounce { angle_in: angle(before), angle_out: angle(after), ratio: -after.y / before.y })
}

pub fn throw(run: &Run, event: &Event) -> Option<Throw> {
    let balls = [usize::from(event.ball), usize::from(event.other?)];
    let [first, second] = balls.map(|ball| run.across(event, ball));
    let bodies = balls.map(|ball| &run.bodies[ball]);
    let (_, slip) = ball_ball::approach_and_slip([&first.before, &second.before], bodies, -event.normal);
    let first_is_faster = first.before.velocity.length() >= second.before.velocity.length();
    let struck = if first_is_faster { second } else { first };
    let line = if first_is_faster { -event.normal } else { event.normal }.truncate();
    let push = (struck.after.velocity - struck.before.velocity).truncate();
    Some(Throw { degrees: degrees_of(DVec2::new(line.dot(push), line.perp_dot(push))), slip: slip.length() })
}
