//! Slowing that grows with speed, which engines use in place of friction because it is one setting.

use crate::sim::math::{log, stats};
use crate::track::{BallTrack, Sample};

/// A free ball's deceleration is `constant + rate × speed`.
#[derive(Clone, Copy, Debug)]
pub struct Drag {
    /// 1/s.
    pub rate: f64,
    /// m/s².
    pub constant: f64,
}

impl Drag {
    /// A lower rate slows a ball at a metre a second by less than a real cloth does, 1/s.
    const MIN_RATE: f64 = 0.08;

    /// `None` if the log shows none that matters. `step` is the time between frames.
    pub fn of(balls: &[BallTrack], step: f64) -> Option<Self> {
        /// Longer spans show less of the rounding, and shorter ones fit between the bounces of a brief log, s.
        const HALF_SPANS: [f64; 2] = [0.3, 0.08];
        const MIN_SPANS: usize = 10;
        /// A true rate is the same in every span, to within this share. Rounding and the ends of slides are not.
        const MAX_SPREAD: f64 = 0.5;
        /// The spans start this many times in each, which bounds the work at any frame rate.
        const STARTS_A_SPAN: usize = 20;
        let spans = |seconds: f64| {
            let half = ((seconds / step).round() as usize).clamp(2, 10_000);
            let spans =
                balls.iter().flat_map(|ball| ball.samples.windows(2 * half + 1).step_by(half.div_ceil(STARTS_A_SPAN)));
            spans.filter_map(Self::over).collect::<Vec<_>>()
        };
        let found = HALF_SPANS.into_iter().map(spans).find(|found| found.len() >= MIN_SPANS)?;
        let rate_at = |share: f64| stats::quantile(found.iter().map(|drag| drag.rate), share);
        let rate = rate_at(0.5)?;
        let constant = stats::quantile(found.iter().map(|drag| drag.constant), 0.5)?.max(0.0);
        (rate > Self::MIN_RATE && rate_at(0.7)? - rate_at(0.3)? < MAX_SPREAD * rate).then_some(Self { rate, constant })
    }

    /// From a span in which a ball runs straight and free. Under this law the speed that is lost in its second half is
    /// that lost in the first times e^(−rate × half the span), whatever the constant.
    fn over(span: &[Sample]) -> Option<Self> {
        /// An engine may put a slower ball to sleep, m/s.
        const MIN_SPEED: f64 = 0.01;
        /// The cosine of the most that a straight path turns.
        const MIN_ALIGNMENT: f64 = 0.9995;
        /// A step that loses this many times the span's mean holds a contact.
        const MAX_STEP_FACTOR: f64 = 3.0;
        /// The two halves must last as long as each other, to within this share.
        const MAX_UNEVENNESS: f64 = 0.1;
        /// Rounding may make the drag alone seem this many times the whole slowing.
        const MAX_EXCESS: f64 = 1.5;
        let ends = [0, span.len() / 2, span.len() - 1].map(|index| &span[index]);
        let [first, middle, last] = ends.map(|sample| sample.planar_velocity().length());
        let [early, late] = [ends[1].t - ends[0].t, ends[2].t - ends[1].t];
        let is_straight = ends[0].planar_velocity().dot(ends[2].planar_velocity()) > MIN_ALIGNMENT * first * last;
        if !(first > middle
            && middle > last
            && last > MIN_SPEED
            && is_straight
            && (early / late - 1.0).abs() < MAX_UNEVENNESS)
        {
            return None;
        }
        let max_change = MAX_STEP_FACTOR * (first - last) / (span.len() - 1) as f64;
        let is_smooth =
            span.array_windows().all(|[from, to]| from.planar_velocity().distance(to.planar_velocity()) < max_change);
        let [early_slowing, late_slowing] = [(first - middle) / early, (middle - last) / late];
        let rate = log(early_slowing / late_slowing) / early.midpoint(late);
        let mean_speed = (first + 4.0 * middle + last) / 6.0;
        let slowing = (first - last) / (early + late);
        // The end of a slide looks like a great drag, which would slow the ball far more than it is slowed.
        let is_possible = rate * mean_speed < MAX_EXCESS * slowing;
        (is_smooth && is_possible).then_some(Self { rate, constant: slowing - rate * mean_speed })
    }
}
