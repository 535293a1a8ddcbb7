//! A scene: everything that decides a run.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BallState, Body, Boundary, Fixtures, Game, GameState, Kind, Params, Provenance, Rack, Target, UnknownInput,
};
use crate::error::{Error, ErrorKind, Result};
use crate::text::excerpt;

/// A named set of constants.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub(crate) name: String,
    /// Where the numbers come from.
    pub(crate) note: String,
    pub(crate) params: Params,
    pub(crate) fitted: Provenance,
}

/// A table's constants, the balls on it and a stroke.
///
/// Every public way to make or change a scene checks it, so simulating one cannot fail.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) name: String,
    pub(crate) note: String,
    /// What the constants started from. It is a label and a baseline to reset to, not an input.
    pub(crate) preset: Arc<Preset>,
    pub(crate) params: Params,
    pub(crate) kinds: Vec<(String, Kind)>,
    pub(crate) fixtures: Fixtures,
    pub(crate) balls: Vec<Ball>,
    /// The rack that laid out some of the balls, so that it can be set up again with another seed or gap.
    pub(crate) rack: Option<Rack>,
    pub(crate) strike: Option<Strike>,
    /// The game in progress, which only verdicts read.
    pub(crate) game: Option<GameState>,
    pub(crate) targets: Vec<Target>,
    pub(crate) unknown: Vec<UnknownInput>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ball {
    pub id: String,
    /// Index into the scene's kinds.
    pub kind: Option<usize>,
    pub place: DVec2,
    /// Height of the centre. `None` keeps the ball on the cloth when its radius changes.
    pub z: Option<f64>,
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Ball {
    pub fn resting(id: impl Into<String>, place: DVec2) -> Self {
        Self { id: id.into(), kind: None, place, z: None, velocity: DVec3::ZERO, spin: DVec3::ZERO }
    }

    /// A ball that starts in the given state.
    pub fn from_state(id: impl Into<String>, state: &BallState, radius: f64) -> Self {
        let z = (state.position.z > radius).then_some(state.position.z);
        Self { z, velocity: state.velocity, spin: state.spin, ..Self::resting(id, state.position.truncate()) }
    }

    pub fn set_state(&mut self, state: &BallState, radius: f64) {
        *self = Self { kind: self.kind, ..Self::from_state(std::mem::take(&mut self.id), state, radius) };
    }

    /// A copy of this ball, at rest on the cloth at `place`.
    pub fn resting_at(&self, place: DVec2) -> Self {
        Self { kind: self.kind, ..Self::resting(&self.id, place) }
    }

    pub fn state(&self, radius: f64) -> BallState {
        let position = self.place.extend(self.z.map_or(radius, |z| z.max(radius)));
        BallState { position, velocity: self.velocity, spin: self.spin }
    }
}

/// A stroke. Angles stay in degrees, as typed, so that saving and loading change no bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Strike {
    pub ball: usize,
    pub speed: f64,
    pub aim_deg: f64,
    pub side: f64,
    pub top: f64,
    pub elevation_deg: f64,
    pub time: f64,
    pub roll: f64,
    pub roll_deg: f64,
    pub adjust: Option<Adjust>,
}

impl Strike {
    /// The contact point, in radii from the ball's centre.
    pub fn tip(&self) -> DVec2 {
        DVec2::new(self.side, self.top)
    }

    /// Moves the tip to the nearest point that does not miscue.
    pub fn place_tip(&mut self, tip: DVec2, miscue_limit: f64) {
        [self.side, self.top] = tip.clamp_length_max(miscue_limit).to_array();
    }
}

/// A line past which the struck body's friction and curve change: sweeping, or the end of a lane's oil.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = super::schema::describe_adjust)]
#[serde(default, deny_unknown_fields, expecting = "a line like {\"x\": 0, \"friction\": 0.9}")]
pub struct Adjust {
    pub x: f64,
    pub y: f64,
    pub direction_deg: f64,
    pub friction: f64,
    pub curve: f64,
}

impl Default for Adjust {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, direction_deg: 0.0, friction: 1.0, curve: 1.0 }
    }
}

impl Scene {
    /// An empty table.
    pub fn new(preset: Preset) -> Self {
        Self {
            name: String::new(),
            note: String::new(),
            params: preset.params,
            preset: Arc::new(preset),
            kinds: Vec::new(),
            fixtures: Fixtures::default(),
            balls: Vec::new(),
            rack: None,
            strike: None,
            game: None,
            targets: Vec::new(),
            unknown: Vec::new(),
        }
    }

    /// Puts a resting ball on the cloth, and returns its index.
    ///
    /// # Errors
    /// If the id is taken, or the place is off the table or occupied. The scene is then unchanged.
    pub fn add_ball(&mut self, id: &str, place: [f64; 2]) -> Result<usize> {
        self.edit(|scene| {
            scene.balls.push(Ball::resting(id, place.into()));
            Ok(scene.balls.len() - 1)
        })
    }

    /// Moves a ball in one go, and leaves it at rest on the cloth.
    ///
    /// # Errors
    /// If there is no such ball, or the place is off the table or occupied. The scene is then unchanged.
    pub fn move_ball(&mut self, id: &str, place: [f64; 2]) -> Result<()> {
        let index = self.ball_index(id)?;
        self.edit(|scene| {
            scene.balls[index] = scene.balls[index].resting_at(place.into());
            Ok(())
        })
    }

    /// Removes a ball, and the stroke if it was on that ball. Later balls move up by one index.
    ///
    /// # Errors
    /// If there is no such ball.
    pub fn remove_ball(&mut self, id: &str) -> Result<()> {
        self.ball_index(id).map(|index| self.remove_ball_by_index(index))
    }

    /// Takes over every constant of a preset.
    ///
    /// # Errors
    /// If the balls or the stroke do not suit it. The scene is then unchanged.
    pub fn set_preset(&mut self, preset: Preset) -> Result<()> {
        self.edit(|scene| {
            scene.adopt(preset);
            Ok(())
        })
    }

    /// The scene's name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The balls' ids. A ball's place in this list is its index in a run.
    pub fn ball_ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.balls.iter().map(|ball| ball.id.as_str())
    }

    /// Has shots judged by these rules from now on. A game that is already played by them keeps its state.
    pub fn set_game(&mut self, rules: Game) {
        if self.game.as_ref().is_none_or(|game| game.rules != rules) {
            let colours = self.game.take().map(|game| game.colours).unwrap_or_default();
            self.game = Some(GameState { colours, ..GameState::new(rules) });
        }
    }

    /// What a ball's colour is read from: the game's word for it, or else its id.
    pub(crate) fn colour_name(&self, ball: usize) -> &str {
        let id = &self.balls[ball].id;
        self.game.as_ref().and_then(|game| game.colours.get(id)).unwrap_or(id)
    }

    /// Applies a change whole, or not at all if it fails or leaves the scene invalid.
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut edited = self.clone();
        let outcome = change(&mut edited)?;
        edited.validate()?;
        *self = edited;
        Ok(outcome)
    }

    /// Takes over every constant of a preset, without checking the scene that results.
    pub(crate) fn adopt(&mut self, preset: Preset) {
        self.params = preset.params;
        self.preset = Arc::new(preset);
    }

    pub(crate) fn ball_index(&self, id: &str) -> Result<usize> {
        self.ball_ids().position(|each| each == id).ok_or_else(|| Error::unknown("ball", id, self.ball_ids()))
    }

    pub(crate) fn kind_index(&self, name: &str) -> Result<usize> {
        if self.kinds.is_empty() {
            let message = format!("unknown kind \"{}\"; declare it under \"kinds\" in the scene", excerpt(name));
            return Err(Error::new(ErrorKind::Unknown, message));
        }
        let names = || self.kinds.iter().map(|(name, _)| name);
        names().position(|each| each == name).ok_or_else(|| Error::unknown("kind", name, names()))
    }

    pub(crate) fn body(&self, ball: usize) -> Body {
        self.body_of_kind(self.balls[ball].kind)
    }

    pub(crate) fn body_of_kind(&self, kind: Option<usize>) -> Body {
        Body::new(&self.params, kind.map(|index| (index, &self.kinds[index].1)))
    }

    /// A scene with no balls and the default constants, to be written over.
    pub(crate) fn blank() -> Self {
        Self::new(Preset::without_provenance(String::new(), String::new(), Params::DEFAULT))
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = Body> {
        let plain = self.body_of_kind(None);
        self.balls.iter().map(move |ball| if ball.kind.is_some() { self.body_of_kind(ball.kind) } else { plain })
    }

    pub(crate) fn boundary(&self) -> Boundary {
        Boundary::new(&self.params, &self.fixtures)
    }

    /// Whether a ball starts still, on the cloth.
    pub(crate) fn is_resting(&self, index: usize) -> bool {
        let ball = &self.balls[index];
        ball.velocity == DVec3::ZERO && ball.spin == DVec3::ZERO && ball.z.is_none_or(|z| z <= self.body(index).radius)
    }

    /// The struck ball, or else the first one that moves.
    pub(crate) fn cue_ball(&self) -> usize {
        let moving = || self.balls.iter().position(|ball| ball.velocity != DVec3::ZERO);
        self.strike.map(|strike| strike.ball).or_else(moving).unwrap_or(0)
    }

    /// Removes a ball, and the stroke if it was on that ball.
    pub(crate) fn remove_ball_by_index(&mut self, index: usize) {
        self.balls.remove(index);
        self.strike = self.strike.filter(|strike| strike.ball != index);
        if let Some(strike) = self.strike.as_mut().filter(|strike| strike.ball > index) {
            strike.ball -= 1;
        }
    }
}
