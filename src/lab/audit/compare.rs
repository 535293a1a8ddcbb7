//! Our models, started from the log's own state before each contact: which is nearest, and with what constants.

use rayon::prelude::*;

use super::context::LogContext;
use super::finding::Finding;
use super::log::Spin;
use super::logged_contact::{ContactKind, LoggedContact};
use crate::lab::constant_fitter::{ConstantFitter, Estimate};
use crate::lab::measure::impact::rebound_under;
use crate::sim::math::least_squares::{cauchy_residual, sum_of_squares};
use crate::sim::math::stats;
use crate::sim::model::{BallState, CushionModel, Fitting, Group, NumericInput, PARAMS, Params, Spec};
use crate::sim::physics::Twist;
use crate::sim::physics::cushion::RailFrame;

/// A slower approach says little about a cushion or a ball, m/s.
pub const MIN_APPROACH_SPEED: f64 = 0.12;

/// One cushion model, fitted to a log's bounces.
#[derive(Clone, Debug)]
pub struct ModelFit {
    pub model: CushionModel,
    pub params: Params,
    /// How far the model's rebounds are from the log's, as a share of the ball's speed: the RMS of robust residuals.
    pub error: f64,
    /// How many bounces the model was fitted to.
    pub bounces: usize,
    pub estimates: Vec<Estimate>,
}

impl ModelFit {
    /// Whether the engine's cushion is like enough to this model for its constants to mean something.
    pub fn is_followed(&self) -> bool {
        /// The residuals are robust ones, which rebounds that are 5 % out bring to about this.
        const MAX_ERROR: f64 = 0.03;
        self.error < MAX_ERROR
    }
}

/// A ball as it comes to a contact. With no spin in the log it is taken to roll.
pub fn arriving(state: &BallState, radius: f64, has_spin: bool) -> BallState {
    let velocity = state.velocity.truncate();
    let spin = if has_spin { state.spin } else { (velocity.perp() / radius).extend(0.0) };
    BallState { position: state.position.truncate().extend(radius), velocity: velocity.extend(0.0), spin }
}

struct LoggedBounce<'a> {
    contact: &'a LoggedContact,
    before: Twist,
    after: Twist,
}

/// The clear bounces off rails that broke no law.
pub struct LawfulBounces<'a> {
    list: Vec<LoggedBounce<'a>>,
    start: Params,
    has_spin: bool,
    /// Whether the engine's balls are pucks, which no model of a rolling ball describes.
    has_no_roll: bool,
}

impl<'a> LawfulBounces<'a> {
    pub fn of(contacts: &'a [LoggedContact], findings: &[Finding], context: &LogContext<'_>, start: Params) -> Self {
        /// More bounces than this are thinned evenly, to bound the time that the fits take.
        const MAX_BOUNCES: usize = 300;
        /// An approach must also exceed this many times the noise in a velocity.
        const NOISE_FACTOR: f64 = 10.0;
        /// Noise counts only up to this, so that a noisy log keeps its fast bounces, m/s.
        const MAX_NOISE: f64 = 0.03;
        /// What the cloth does in a frame is negligible beside an approach this many times as large.
        const CLOTH_FACTOR: f64 = 10.0;
        let mut finding_times: Vec<f64> = findings.iter().map(|finding| finding.t).collect();
        finding_times.sort_by(f64::total_cmp);
        let is_usable = |contact: &&LoggedContact| {
            // A finding about a contact is at its time, or at a frame beside it.
            let next = finding_times.partition_point(|&t| t < contact.t - context.log.step);
            let is_lawful = finding_times.get(next).is_none_or(|&t| t > contact.t + context.log.step);
            let is_fast_enough =
                contact.approach() > MIN_APPROACH_SPEED + NOISE_FACTOR * context.noise.velocity(0.0).min(MAX_NOISE);
            // A ball that rolls again by the next frame has hidden what the cloth did meanwhile.
            let is_resolved = context.cloth.is_sliding(&contact.participants[0].after)
                || contact.approach() > CLOTH_FACTOR * context.cloth.sliding_deceleration() * context.log.step;
            contact.is_measured()
                && matches!(contact.kind, ContactKind::Rail(_))
                && is_fast_enough
                && is_lawful
                && is_resolved
        };
        let bounce = |contact: &'a LoggedContact| {
            let frame = RailFrame::facing(contact.normal);
            let participant = &contact.participants[0];
            let before = arriving(&participant.before, context.table.radius, context.log.has_spin());
            LoggedBounce {
                contact,
                before: frame.enter(&before, context.table.radius),
                after: frame.enter(&participant.after, context.table.radius),
            }
        };
        let log = context.log;
        let stride = contacts.iter().filter(is_usable).count().div_ceil(MAX_BOUNCES).max(1);
        Self {
            list: contacts.iter().filter(is_usable).step_by(stride).map(bounce).collect(),
            start,
            has_spin: log.has_spin(),
            has_no_roll: log.spin == Spin::SideOnly || (log.drag.is_some() && !log.has_spin()),
        }
    }

    /// Fits each cushion model, and returns the nearest first.
    pub fn fit_every_model(&self) -> Vec<ModelFit> {
        if self.list.is_empty() {
            return Vec::new();
        }
        let applies = |model: &&CushionModel| !(self.has_no_roll && model.is_physical());
        let mut fits: Vec<ModelFit> =
            CushionModel::ALL.par_iter().filter(applies).filter_map(|&model| self.fit(model)).collect();
        fits.sort_by(|a, b| a.error.total_cmp(&b.error));
        fits
    }

    /// Each bounce, with its rebound over a model's.
    pub fn ratios(&self, fit: &ModelFit) -> Vec<(&'a LoggedContact, f64)> {
        /// A slower rebound is too near zero to divide by, m/s.
        const MIN_REBOUND_SPEED: f64 = 1e-3;
        let ratio = |bounce: &LoggedBounce<'a>| {
            let ours = rebound_under(fit.model, &fit.params, &bounce.before).after.velocity.y;
            (ours < -MIN_REBOUND_SPEED).then(|| (bounce.contact, bounce.after.velocity.y / ours))
        };
        self.list.iter().filter_map(ratio).collect()
    }

    /// Adds each bounce's residuals, as shares of its speed: the velocity and, if spin is logged, the velocity once
    /// rolling and the side spin.
    fn residuals(&self, params: &Params, residuals: &mut Vec<f64>) {
        /// A residual of many times this share is treated as an outlier.
        const OUTLIER_SCALE: f64 = 0.03;
        let is_valid = params.validate().is_ok();
        for LoggedBounce { before, after, .. } in &self.list {
            let ours = if is_valid { rebound_under(params.cushion.model, params, before).after } else { *before };
            let [velocity, rolling] = [ours.velocity - after.velocity, ours.once_rolling() - after.once_rolling()];
            let all = [velocity.x, velocity.y, rolling.x, rolling.y, 0.4 * (ours.surface.z - after.surface.z)];
            let logged = if self.has_spin { &all[..] } else { &all[..2] };
            residuals.extend(
                logged.iter().map(|residual| cauchy_residual(residual / before.velocity.length(), OUTLIER_SCALE)),
            );
        }
    }

    fn fit(&self, model: CushionModel) -> Option<ModelFit> {
        /// Moving a constant across its whole slider costs as much as a residual of this share.
        const PRIOR_WEIGHT: f64 = 0.003;
        /// The limit on the minimiser's iterations.
        const MAX_ITERATIONS: usize = 40;
        /// The least variance of a residual. No bounce is recovered to better than a thousandth of its speed.
        const MIN_VARIANCE: f64 = 1e-6;
        /// With no more residuals than constants, the fit says nothing of its own error, which is taken to be a tenth.
        const UNKNOWN_VARIANCE: f64 = 1e-2;
        /// A larger error is more than the recovery of a bounce can account for.
        const MAX_NOISE_ERROR: f64 = 0.005;
        let mut start = self.start.with_model(model);
        start.cushion.mathavan.cloth_friction = start.cloth.slide_friction.min(1.0);
        // The Damped rule multiplies its restitution by a factor, and no bounce can tell the two apart.
        start.cushion.damped.factor = 1.0;
        start.cushion.damped.factor_fall = 0.0;
        let is_fitted = |spec: &&Spec<Params>| {
            let is_of_model = spec.group == Group::Model(model)
                && (spec.fitting == Fitting::First || spec.key == "cushion.damped.factor_fall");
            is_of_model || (model.is_physical() && self.has_spin && spec.key == "cushion.nose_height")
        };
        let constants: Vec<NumericInput<Params>> = PARAMS.iter().filter(is_fitted).filter_map(Spec::number).collect();
        let fitter = ConstantFitter::new(&constants, &start, PRIOR_WEIGHT);
        let data =
            |point: &[f64], residuals: &mut Vec<f64>| self.residuals(&start.with_values(&constants, point), residuals);
        let mut point = fitter.start();
        fitter.minimise(&mut point, MAX_ITERATIONS, data);
        let params = start.with_values(&constants, &point);
        params.validate().ok()?;

        let mut residuals = Vec::new();
        data(&point, &mut residuals);
        let variance = sum_of_squares(&residuals) / residuals.len().saturating_sub(constants.len()) as f64;
        let variance = if variance.is_finite() { variance.max(MIN_VARIANCE) } else { UNKNOWN_VARIANCE };
        // A misfit is the same at every bounce, and so does not average out as noise does.
        let error = stats::rms(residuals.iter().copied());
        let variance = if error > MAX_NOISE_ERROR { variance * self.list.len() as f64 } else { variance };
        let mut estimates = fitter.estimates(&point, variance, data);
        // The search began from the log's own cloth, but what a user changes is the table's constant.
        for (estimate, constant) in estimates.iter_mut().zip(&constants) {
            estimate.start = (constant.get)(&self.start);
        }
        Some(ModelFit { model, params, error, bounces: self.list.len(), estimates })
    }
}
