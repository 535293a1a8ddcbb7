//! The rules that tie one input to another.

use super::{
    ADJUST_INPUTS, Ball, BallState, Body, Boundary, CushionModel, Edge, GameState, Group, KIND_INPUTS, KeyOwner,
    MAX_BALLS, MAX_SPEED, PARAMS, Params, STRIKE_INPUTS, Scene, Strike,
};
use crate::error::{Error, ErrorKind, Result};
use crate::sim::math::{asin, atan, brief};
use crate::text::excerpt;

/// Bodies that overlap by less than this count as touching, m. It admits positions typed to seven decimals.
const OVERLAP_TOLERANCE: f64 = 2e-7;
/// The greatest height of a ball's centre at the start, m.
const MAX_HEIGHT: f64 = 10.0;
const MAX_ID_LENGTH: usize = 64;
const MAX_KINDS: usize = 64;
/// Sine of the steepest contact with a cushion. Higher noses ride over the ball instead of returning it.
const MAX_NOSE_SINE: f64 = 0.7;
/// Limit on the contact angle plus both friction angles. At 90° the ball wedges between cushion and cloth, and a
/// Mathavan impact never ends.
const MAX_WEDGE_DEG: f64 = 85.0;
/// Lets a value that was computed to lie exactly on a limit pass.
const ROUNDING: f64 = 1e-12;

/// Which inputs a sweep changes, and so which rules need checking again.
///
/// Checking a whole scene takes a tenth as long as a quick shot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangedInputs {
    Stroke,
    CushionModel(CushionModel),
    Any,
}

impl ChangedInputs {
    pub fn of<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        let of_key = |key| match Params::find(key).map(|spec| spec.group) {
            Some(Group::Model(model)) => Self::CushionModel(model),
            None if KeyOwner::of(key) == KeyOwner::Strike => Self::Stroke,
            _ => Self::Any,
        };
        let both = |one, other| if one == other { one } else { Self::Any };
        keys.into_iter().map(of_key).reduce(both).unwrap_or(Self::Any)
    }
}

impl Params {
    /// Checks the constants on their own, for a ball with no kind.
    pub fn validate(&self) -> Result<()> {
        PARAMS.iter().try_for_each(|spec| spec.check(self))?;
        if self.table.edge == Edge::Pockets {
            super::table::check_pockets(self)?;
        }
        if self.table.edge == Edge::Open { Ok(()) } else { self.check_cushion(&Body::new(self, None)) }
    }

    pub fn check_cushion(&self, body: &Body) -> Result<()> {
        if !(0.0..=MAX_NOSE_SINE + ROUNDING).contains(&body.nose.y) {
            let height = brief(self.cushion.nose_height, 6);
            let radius = brief(body.radius, 6);
            let highest = brief(body.radius * (1.0 + MAX_NOSE_SINE), 6);
            let message = format!("{height} m does not suit a ball of radius {radius} m; use {radius} to {highest} m");
            return Err(Error::invalid("cushion.nose_height", message));
        }
        let mathavan = self.cushion.mathavan;
        // No angle exceeds its tangent, which spares nearly every table the trigonometry.
        let bound = (body.nose.y / body.nose.x + mathavan.friction + mathavan.cloth_friction).to_degrees();
        if self.cushion.model != CushionModel::Mathavan || bound < MAX_WEDGE_DEG {
            return Ok(());
        }
        let wedge = (asin(body.nose.y) + atan(mathavan.friction) + atan(mathavan.cloth_friction)).to_degrees();
        if wedge > MAX_WEDGE_DEG {
            let message = format!(
                "{} with a cloth_friction of {} would wedge the ball under the nose (the contact angle and both friction \
                 angles add up to {wedge:.0}°, over {MAX_WEDGE_DEG}°); lower either friction, or cushion.nose_height",
                brief(mathavan.friction, 6),
                brief(mathavan.cloth_friction, 6),
            );
            return Err(Error::invalid("cushion.mathavan.friction", message));
        }
        Ok(())
    }
}

impl Scene {
    pub(crate) fn validate(&self) -> Result<()> {
        self.params.validate()?;
        self.fixtures.validate()?;
        self.check_kinds()?;
        if self.balls.len() > MAX_BALLS {
            return Err(Error::limit(format!("{} balls is over the limit of 1,000", self.balls.len())).at("balls"));
        }
        let bodies: Vec<Body> = self.bodies().collect();
        self.check_balls(&bodies)?;
        if let Some(GameState { on: Some(on), .. }) = &self.game
            && !GameState::BALLS_ON.contains(&on.as_str())
        {
            return Err(Error::unknown("ball", on, GameState::BALLS_ON).at("game.on"));
        }
        self.strike.as_ref().map_or(Ok(()), |strike| self.check_strike(strike))
    }

    /// Gives the result of [`Self::validate`] more quickly, for a scene that was valid before some inputs were changed.
    pub(crate) fn validate_after(&self, changed: ChangedInputs) -> Result<()> {
        let is_valid = match changed {
            ChangedInputs::Stroke => self.strike.as_ref().is_some_and(|strike| self.check_strike(strike).is_ok()),
            ChangedInputs::CushionModel(model) => {
                let mut constants = PARAMS.iter().filter(|spec| spec.group == Group::Model(model));
                constants.all(|spec| spec.check(&self.params).is_ok())
                    && self.kinds.is_empty()
                    && self.params.check_cushion(&Body::new(&self.params, None)).is_ok()
            }
            ChangedInputs::Any => false,
        };
        if is_valid { Ok(()) } else { self.validate() }
    }

    fn check_kinds(&self) -> Result<()> {
        if self.kinds.len() > MAX_KINDS {
            return Err(
                Error::limit(format!("{} kinds is over the limit of {MAX_KINDS}", self.kinds.len())).at("kinds")
            );
        }
        for (index, (name, _)) in self.kinds.iter().enumerate() {
            let kind = self.filled_kind(index);
            for spec in KIND_INPUTS {
                let Some(number) = spec.number() else { continue };
                let value = (number.get)(&kind);
                let field = || format!("kinds.{}.{}", excerpt(name), spec.key);
                number.range.check(value, spec.unit).map_err(|message| Error::invalid(field(), message))?;
            }
        }
        Ok(())
    }

    fn check_balls(&self, bodies: &[Body]) -> Result<()> {
        let boundary = self.boundary();
        for (index, (ball, body)) in self.balls.iter().zip(bodies).enumerate() {
            let state = ball.state(body.radius);
            check_id(&ball.id)
                .and_then(|()| self.check_nose(ball, body, &boundary))
                .and_then(|()| check_speeds(&state, body))
                .and_then(|()| self.check_height(ball, body))
                .and_then(|()| self.check_place(ball, body, &boundary))
                .and_then(|()| self.check_neighbours(index, bodies))
                .map_err(|error| error.at(format_args!("balls.{}", excerpt(&ball.id))))?;
        }
        Ok(())
    }

    fn check_nose(&self, ball: &Ball, body: &Body, boundary: &Boundary) -> Result<()> {
        if boundary.walls.is_empty() && boundary.noses.is_empty() {
            return Ok(());
        }
        match ball.kind {
            Some(kind) => self.params.check_cushion(body).map_err(|error| {
                let (name, _) = &self.kinds[kind];
                let message = format!("every body must suit the one nose, so change this or the nose ({error})");
                Error::invalid(format!("kinds.{}.radius", excerpt(name)), message)
            }),
            None if self.params.table.edge == Edge::Open => self.params.check_cushion(body),
            // A ball with no kind was checked with the constants.
            None => Ok(()),
        }
    }

    fn check_height(&self, ball: &Ball, body: &Body) -> Result<()> {
        let Some(z) = ball.z else { return Ok(()) };
        let radius = body.radius;
        let highest = if self.params.airborne { MAX_HEIGHT } else { radius };
        if (radius - OVERLAP_TOLERANCE..=highest).contains(&z) {
            return Ok(());
        }
        let allowed =
            if self.params.airborne { format!("up to {MAX_HEIGHT} m") } else { "no more, as airborne is false".into() };
        let z = brief(z, 9);
        refuse(format!(
            "z = {z} is not a height for its centre; leave z out, or use {radius} m (on the cloth) and {allowed}"
        ))
    }

    fn check_place(&self, ball: &Ball, body: &Body, boundary: &Boundary) -> Result<()> {
        if ball.place.is_finite() && boundary.intrusion(ball.state(body.radius).position, body) <= OVERLAP_TOLERANCE {
            return Ok(());
        }
        let margin = if self.params.table.edge == Edge::Open { 0.0 } else { body.radius };
        let room = boundary.half_size - margin;
        if !boundary.has_no_fixtures && ball.place.abs().cmple(room).all() {
            return refuse(format!("{} is on one of the scene's walls or noses; move it a radius clear", ball.place));
        }
        let [x, y, max_x, max_y] = [ball.place.x, ball.place.y, room.x, room.y].map(|value| brief(value, 9));
        refuse(format!(
            "({x}, {y}) is outside the table or in a cushion; positions are metres from the table's centre, \
             within ±{max_x} and ±{max_y}"
        ))
    }

    /// Checks a ball against those before it.
    fn check_neighbours(&self, index: usize, bodies: &[Body]) -> Result<()> {
        let ball = &self.balls[index];
        let body = &bodies[index];
        let position = ball.state(body.radius).position;
        for (other, other_body) in self.balls[..index].iter().zip(bodies) {
            if other.id == ball.id {
                return refuse("two balls have this id; give each its own".into());
            }
            let min_distance = body.contact_distance(other_body);
            let overlap = min_distance - position.distance(other.state(other_body.radius).position);
            if overlap > OVERLAP_TOLERANCE {
                let id = excerpt(&other.id);
                let overlap = brief(overlap, 3);
                let min_distance = brief(min_distance, 9);
                return refuse(format!(
                    "overlaps ball \"{id}\" by {overlap} m; their centres must be {min_distance} m apart"
                ));
            }
        }
        Ok(())
    }

    fn check_strike(&self, strike: &Strike) -> Result<()> {
        STRIKE_INPUTS.iter().try_for_each(|spec| spec.check(strike))?;
        strike.adjust.iter().try_for_each(|adjust| ADJUST_INPUTS.iter().try_for_each(|spec| spec.check(adjust)))?;
        let offset = strike.tip().length();
        let limit = self.params.cue.miscue_limit;
        if offset > limit + ROUNDING {
            let [side, top, offset] = [strike.side, strike.top, offset].map(|value| brief(value, 4));
            let message = format!(
                "side {side} and top {top} put the tip {offset} radii off centre, which would miscue; stay within {limit}, \
                 or raise cue.miscue_limit"
            );
            return Err(Error::invalid("strike", message));
        }
        if strike.ball >= self.balls.len() {
            Err(Error::invalid("strike", "there is no ball to strike; add one"))
        } else if !self.is_resting(strike.ball) {
            let id = excerpt(&self.balls[strike.ball].id);
            Err(Error::invalid(
                "strike.ball",
                format!("\"{id}\" already moves; remove its velocity, spin and height, or the strike"),
            ))
        } else if strike.time > 0.0 && !(0..self.balls.len()).all(|ball| self.is_resting(ball)) {
            Err(Error::invalid(
                "strike.time",
                format!("{} s is not allowed while other balls move; use 0", strike.time),
            ))
        } else {
            Ok(())
        }
    }
}

/// An error about a ball, which the caller names.
fn refuse(message: String) -> Result<()> {
    Err(Error::new(ErrorKind::Invalid, message))
}

fn check_id(id: &str) -> Result<()> {
    if id.is_empty() || id.chars().count() > MAX_ID_LENGTH || id.contains(char::is_control) {
        return refuse(format!("an id needs 1 to {MAX_ID_LENGTH} printable characters"));
    }
    Ok(())
}

fn check_speeds(state: &BallState, body: &Body) -> Result<()> {
    /// Squaring a component above this might overflow, and report a speed that the user never typed.
    const MAX_SQUARABLE: f64 = 1e100;
    for (what, vector, scale) in
        [("speed", state.velocity, 1.0), ("surface speed of its spin", state.spin, body.radius)]
    {
        let largest = vector.abs().max_element();
        let speed = scale * if largest > MAX_SQUARABLE { largest } else { vector.length() };
        if speed.is_nan() || speed > MAX_SPEED {
            let speed = brief(speed, 6);
            return Err(Error::limit(format!("the {what}, {speed} m/s, is over the limit of {MAX_SPEED} m/s")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::model::{Allowed, keys};

    #[test]
    fn checking_only_what_changed_gives_the_verdict_of_checking_everything() {
        for name in ["round-the-table", "break", "bowling-hook", "minigolf-hole"] {
            let scene = Scene::open(name).unwrap();
            // A rack's keys move balls, and so are checked as they are stored.
            for key in keys().iter().filter(|key| !key.name.contains('<') && !key.name.starts_with("rack.")) {
                let Allowed::Number { valid: [low, high], .. } = key.allowed else { continue };
                for value in [low - 1.0, low, 0.5 * (low + high), high, high + 1.0] {
                    let mut changed = scene.clone();
                    changed.store(&key.name, &value.into()).unwrap();
                    let quick = changed.validate_after(ChangedInputs::of([key.name.as_str()]));
                    assert_eq!(quick, changed.validate(), "{name}: {} = {value}", key.name);
                }
            }
        }
    }
}
