//! Nine-ball and eight-ball. A ball's id is its number. Pockets are not called.

use super::judged_shot::JudgedShot;
use super::verdict::Verdict;
use crate::sim::model::BallGroup;

/// The object balls in each game's rack.
const NINE_BALL_RACK: usize = 9;
pub(super) const EIGHT_BALL_RACK: usize = 15;

impl JudgedShot<'_> {
    pub(super) fn number(&self, ball: usize) -> Option<u32> {
        if ball == self.cue { None } else { self.id(ball).parse().ok() }
    }

    pub(super) fn group(&self, ball: usize) -> Option<BallGroup> {
        match self.number(ball)? {
            1..=7 => Some(BallGroup::Solids),
            9..=15 => Some(BallGroup::Stripes),
            _ => None,
        }
    }

    /// Whether this is the break: a game's whole `rack` of balls stands together.
    pub(super) fn is_the_break(&self, rack: usize) -> bool {
        /// The widest gap in a rack, m.
        const MAX_RACK_GAP: f64 = 0.01;
        /// Even a ball at a rack's corner has this many neighbours.
        const MIN_NEIGHBOURS: usize = 2;
        let place = |ball: usize| self.scene.balls[ball].place;
        let reach = 2.0 * self.scene.params.ball.radius + MAX_RACK_GAP;
        let neighbours = |ball: usize| {
            self.object_balls().filter(|&other| other != ball && place(other).distance(place(ball)) < reach).count()
        };
        self.object_balls().count() == rack && self.object_balls().all(|ball| neighbours(ball) >= MIN_NEIGHBOURS)
    }

    /// A break must pocket a ball, or drive four object balls to a rail.
    fn weak_break(&self, rack: usize) -> Option<String> {
        const MIN_BALLS_TO_A_RAIL: usize = 4;
        if self.potted().next().is_some() || !self.is_the_break(rack) {
            return None;
        }
        let reaches_a_rail =
            |&ball: &usize| self.run.events.iter().any(|event| event.involves(ball) && event.kind.is_rail());
        let count = self.object_balls().filter(reaches_a_rail).count();
        (count < MIN_BALLS_TO_A_RAIL)
            .then(|| "the break pocketed nothing, and drove fewer than four balls to a rail".into())
    }

    /// The fouls that both games share.
    fn pool_foul(&self, is_legal: impl Fn(usize) -> bool) -> Option<String> {
        if let Some(reason) = self.double_hit() {
            return Some(reason);
        }
        let Some((first, when)) = self.first_hit(&is_legal) else { return Some("no ball was hit".into()) };
        if !is_legal(first) {
            Some(format!("the {} was hit first", self.id(first)))
        } else if self.potted().any(|ball| ball == self.cue) {
            Some("the cue ball was pocketed".into())
        } else if let Some(ball) = self.off_table().next() {
            Some(format!("{} left the table", self.id(ball)))
        } else {
            let reached = self.potted().next().is_some()
                || self.run.events.iter().any(|event| event.t >= when && self.drives_to_a_rail(event));
            let touches_a_rail = || self.run.events.iter().any(|event| event.t >= when && event.kind.is_rail());
            let why = || if touches_a_rail() { "; one that is frozen to it does not count" } else { "" };
            (!reached).then(|| format!("no ball reached a rail after the hit{}", why()))
        }
    }

    fn pot_verdict(&self, counts: impl Fn(usize) -> bool + Clone) -> Verdict {
        let balls = self.potted().filter(move |ball| counts(*ball));
        match balls.clone().count() {
            0 if self.potted().next().is_some() => Verdict::missed("only the opponent's balls were pocketed"),
            0 => Verdict::missed("no ball was pocketed"),
            count => Verdict::scored(count, self.last_pot_time(), format!("pocketed the {}", self.list_ids(balls))),
        }
    }
}

pub(super) fn nine_ball(shot: &JudgedShot<'_>) -> Verdict {
    let lowest = shot.object_balls().filter_map(|ball| shot.number(ball)).min();
    let foul = shot.pool_foul(|ball| shot.number(ball) == lowest);
    if let Some(reason) = foul.or_else(|| shot.weak_break(NINE_BALL_RACK)) {
        return Verdict::foul(0, reason);
    }
    let mut verdict = shot.pot_verdict(|_| true);
    if shot.potted().any(|ball| shot.number(ball) == Some(9)) {
        verdict.reason += ", which wins the rack";
    }
    verdict
}

pub(super) fn eight_ball(shot: &JudgedShot<'_>, group: Option<BallGroup>) -> Verdict {
    // On the break any ball may be hit first, and the 8 neither wins nor loses.
    if group.is_none() && shot.is_the_break(EIGHT_BALL_RACK) {
        let foul = shot.pool_foul(|_| true).or_else(|| shot.weak_break(EIGHT_BALL_RACK));
        return foul.map_or_else(|| shot.pot_verdict(|_| true), |reason| Verdict::foul(0, reason));
    }
    let is_eight = |ball: usize| shot.number(ball) == Some(8);
    let is_gone = |group: &&BallGroup| shot.object_balls().all(|ball| shot.group(ball) != Some(**group));
    // On an open table the striker may claim a group that is gone, and does so by playing at the 8 (WPA 4.4).
    let plays_at_the_eight = shot.first_hit(is_eight).is_some_and(|(ball, _)| is_eight(ball));
    let claimed = if plays_at_the_eight { BallGroup::ALL.iter().find(is_gone).copied() } else { None };
    let group = group.or(claimed);
    let is_own = |ball: usize| shot.group(ball).is_some_and(|its| group.is_none_or(|own| its == own));
    let on_the_eight = !shot.object_balls().any(is_own);
    let foul = shot.pool_foul(|ball| if on_the_eight { is_eight(ball) } else { is_own(ball) });
    let eight_is_gone = shot.potted().chain(shot.off_table()).any(is_eight);
    match foul {
        Some(reason) if eight_is_gone => Verdict::foul(0, format!("{reason}, and with the 8 gone the rack is lost")),
        Some(reason) => Verdict::foul(0, reason),
        None if eight_is_gone && on_the_eight => {
            Verdict::scored(1, shot.last_pot_time(), "pocketed the 8, which wins the rack")
        }
        None if eight_is_gone => Verdict::foul(0, "the 8 was pocketed early, which loses the rack"),
        None => shot.pot_verdict(is_own),
    }
}
