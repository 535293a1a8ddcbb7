//! Our models, started from the log's own state before each contact: which is nearest, and with what constants.

use rayon::prelude::*;

use super::contacts::{Contact, Touch};
use super::context::LogContext;
use super::finding::Finding;
use crate::lab::constant_fitter::{ConstantFitter, Estimate};
use crate::lab::measure::impact::rebound_under;
use crate::sim::math::least_squares::{softened, sum_of_squares};
use crate::sim::math::stats;
use crate::sim::model::{BallState, CushionModel, Fitting, Group, Number, PARAMS, Params, Spec};
use crate::sim::physics::Twist;
use crate::sim::physics::cushion::RailFrame;

/// A slower approach says little about a cushion or a ball, m/s.
pub const SLOWEST: f64 = 0.12;

/// One cushion model, fitted to a log's bounces.
#[derive(Clone, Debug)]
pub struct ModelFit {
    pub model: CushionModel,
    pub params: Params,
    /// How far its rebounds are from the log's, as a share of the ball's speed: the RMS, with outliers softened.
    pub error: f64,
    /// How many it was fitted to.
    pub bounces: usize,
    pub estimates: Vec<Estimate>,
}

/// A ball as it comes to a contact. With no spin in the log it is taken to roll.
pub fn arriving(state: &BallState, radius: f64, has_spin: bool) -> BallState {
    let velocity = state.velocity.truncate();
    let spin = if has_spin { state.spin } else { (velocity.perp() / radius).extend(0.0) };
    BallState { position: state.position.truncate().extend(radius), velocity: velocity.extend(0.0), spin }
}

struct Bounce<'a> {
    contact: &'a Contact,
    before: Twist,
    after: Twist,
}

/// The clear bounces off rails that broke no law.
pub struct Bounces<'a> {
    list: Vec<Bounce<'a>>,
    start: Params,
    has_spin: bool,
}

impl<'a> Bounces<'a> {
    pub fn of(contacts: &'a [Contact], findings: &[Finding], by: &LogContext<'_>, start: Params) -> Self {
        const MOST: usize = 300;
        let mut accused: Vec<f64> = findings.iter().map(|finding| finding.t).collect();
        accused.sort_by(f64::total_cmp);
        let is_telling = |contact: &&Contact| {
            let is_sound = accused.binary_search_by(|t| t.total_cmp(&contact.t)).is_err();
            let is_firm = contact.approach() > SLOWEST + 10.0 * by.noise.velocity(0.0).min(0.03);
            // A ball that rolls again by the next frame has hidden what the cloth did meanwhile.
            let is_seen = by.cloth.is_sliding(&contact.parties[0].after)
                || contact.approach() > 10.0 * by.cloth.sliding() * by.log.step;
            contact.is_clear && matches!(contact.touch, Touch::Rail(_)) && is_firm && is_sound && is_seen
        };
        let bounce = |contact: &'a Contact| {
            let sample = RailFrame::facing(contact.normal);
            let party = &contact.parties[0];
            let before = arriving(&party.before, by.table.radius, by.log.has_spin);
            Bounce {
                contact,
                before: sample.enter(&before, by.table.radius),
                after: sample.enter(&party.after, by.table.radius),
            }
        };
        let stride = contacts.iter().filter(is_telling).count().div_ceil(MOST).max(1);
        Self {
            list: contacts.iter().filter(is_telling).step_by(stride).map(bounce).collect(),
            start,
            has_spin: by.log.has_spin,
        }
    }

    /// Nearest first.
    pub fn fit_every_model(&self) -> Vec<ModelFit> {
        if self.list.is_empty() {
            return Vec::new();
        }
        let mut fits: Vec<ModelFit> = CushionModel::ALL.par_iter().filter_map(|&model| self.fit(model)).collect();
        fits.sort_by(|a, b| a.error.total_cmp(&b.error));
        fits
    }

    /// Each bounce, with its rebound over a model's.
    pub fn ratios(&self, fit: &ModelFit) -> Vec<(&'a Contact, f64)> {
        let ratio = |bounce: &Bounce<'a>| {
            let ours = rebound_under(fit.model, &fit.params, &bounce.before).after.velocity.y;
            (ours < -1e-3).then(|| (bounce.contact, bounce.after.velocity.y / ours))
        };
        self.list.iter().filter_map(ratio).collect()
    }

    /// For each bounce: the velocity, and with spin the velocity once rolling and the side spin, over its speed.
    fn misses(&self, params: &Params, misses: &mut Vec<f64>) {
        /// A miss of many times this share is given up on.
        const SCALE: f64 = 0.03;
        let is_valid = params.validate().is_ok();
        for Bounce { before, after, .. } in &self.list {
            let ours = if is_valid { rebound_under(params.cushion.model, params, before).after } else { *before };
            let [velocity, rolling] = [ours.velocity - after.velocity, ours.once_rolling() - after.once_rolling()];
            let all = [velocity.x, velocity.y, rolling.x, rolling.y, 0.4 * (ours.surface.z - after.surface.z)];
            let telling = if self.has_spin { &all[..] } else { &all[..2] };
            misses.extend(telling.iter().map(|miss| softened(miss / before.velocity.length(), SCALE)));
        }
    }

    fn fit(&self, model: CushionModel) -> Option<ModelFit> {
        /// Moving a constant across its whole slider costs as much as a miss of this share.
        const PRIOR_WEIGHT: f64 = 0.003;
        const ROUNDS: usize = 40;
        /// Of a residual. No bounce is recovered to better than a thousandth of its speed.
        const MIN_VARIANCE: f64 = 1e-6;
        /// With no more residuals than constants, the fit says nothing of its own error, which is taken to be a tenth.
        const UNKNOWN_VARIANCE: f64 = 1e-2;
        let mut start = self.start.with_model(model);
        start.cushion.mathavan.cloth_friction = start.cloth.slide_friction.min(1.0);
        let is_fitted = |spec: &&Spec<Params>| {
            let is_its_own = spec.group == Group::Model(model) && spec.fitting == Fitting::First;
            is_its_own || (model.is_physical() && self.has_spin && spec.key == "cushion.nose_height")
        };
        let constants: Vec<Number<Params>> = PARAMS.iter().filter(is_fitted).filter_map(Spec::number).collect();
        let fitter = ConstantFitter::new(&constants, &start, PRIOR_WEIGHT);
        let data =
            |point: &[f64], residuals: &mut Vec<f64>| self.misses(&start.with_values(&constants, point), residuals);
        let mut point = fitter.start();
        fitter.minimise(&mut point, ROUNDS, data);
        let params = start.with_values(&constants, &point);
        params.validate().ok()?;

        let mut misses = Vec::new();
        data(&point, &mut misses);
        let variance = sum_of_squares(&misses) / misses.len().saturating_sub(constants.len()) as f64;
        let variance = if variance.is_finite() { variance.max(MIN_VARIANCE) } else { UNKNOWN_VARIANCE };
        let mut estimates = fitter.estimates(&point, variance, data);
        // The search began from the log's own cloth, but what a user changes is the table's constant.
        for (estimate, constant) in estimates.iter_mut().zip(&constants) {
            estimate.start = (constant.get)(&self.start);
        }
        Some(ModelFit { model, params, error: stats::rms(misses.iter().copied()), bounces: self.list.len(), estimates })
    }
}
