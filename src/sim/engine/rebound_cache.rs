//! The last cushion rebound that was found for each ball, which may not be due yet.

use crate::sim::physics::Rebound;
use crate::sim::physics::cushion::ImpactQueue;

/// What fixes an impact: the ball, the segment that the impact ends, and when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImpactId {
    pub ball: usize,
    pub segment: usize,
    pub time: f64,
}

#[derive(Debug, Default)]
pub struct ReboundCache {
    /// Where the rebounds are worked out. It is kept so that a run allocates nothing.
    pub queue: ImpactQueue,
    by_ball: Vec<Option<(ImpactId, Rebound)>>,
}

impl ReboundCache {
    pub fn reset(&mut self, balls: usize) {
        self.by_ball.clear();
        self.by_ball.resize(balls, None);
    }

    pub fn keep(&mut self, impact: ImpactId, rebound: Rebound) {
        self.by_ball[impact.ball] = Some((impact, rebound));
    }

    pub fn get(&self, impact: ImpactId) -> Option<Rebound> {
        let (known, rebound) = self.by_ball[impact.ball]?;
        (known == impact).then_some(rebound)
    }
}
