//! The games without pockets.

use super::judged_shot::JudgedShot;
use super::verdict::Verdict;
use crate::sim::model::Regime;

impl JudgedShot<'_> {
    /// When the cue ball first touches a second one of the balls that count.
    fn second_ball_time(&self, counts: impl Fn(usize) -> bool) -> Option<f64> {
        let mut hits = self.hits().filter(|(ball, _)| counts(*ball));
        let (first, _) = hits.next()?;
        hits.find(|(ball, _)| *ball != first).map(|(_, t)| t)
    }

    pub(super) fn is_red(&self, ball: usize) -> bool {
        self.snooker_value(ball) == 1
    }

    fn carom_foul(&self, penalty: usize) -> Option<Verdict> {
        if self.is_red(self.cue) {
            return Some(Verdict::foul(penalty, "a red was struck"));
        }
        if let Some(ball) = self.pushed_ball() {
            let reason = format!("the stroke was played into {}, which it touched", self.id(ball));
            return Some(Verdict::foul(penalty, reason));
        }
        if let Some(reason) = self.double_hit() {
            return Some(Verdict::foul(penalty, reason));
        }
        let gone = self.off_table().next().or(self.potted().next())?;
        Some(Verdict::foul(penalty, format!("{} left the table", self.id(gone))))
    }
}

pub(super) fn three_cushion(shot: &JudgedShot<'_>) -> Verdict {
    /// Touches of one cushion closer together than this are one touch to the eye, s.
    const SAME_TOUCH_TIME: f64 = 0.02;
    if let Some(foul) = shot.carom_foul(0) {
        return foul;
    }
    let Some(second) = shot.second_ball_time(|_| true) else {
        let has_hit = shot.hits().next().is_some();
        return Verdict::missed(if has_hit { "the second ball was not hit" } else { "no ball was hit" });
    };
    let before_second = shot.run.events.iter().take_while(|event| event.t < second);
    let rails = before_second.filter(|event| event.involves(shot.cue) && shot.drives_to_a_rail(event));
    let mut last_part = None;
    let mut last_time = f64::NEG_INFINITY;
    let mut cushions = 0;
    for event in rails.filter(|event| event.regime != Some(Regime::Held)) {
        if event.part != last_part || event.t - last_time > SAME_TOUCH_TIME {
            cushions += 1;
        }
        last_part = event.part;
        last_time = event.t;
    }
    match cushions {
        0 => Verdict::missed("no cushion before the second ball"),
        1 => Verdict::missed("only one cushion before the second ball"),
        2 => Verdict::missed("only two cushions before the second ball"),
        count => Verdict::scored(1, second, format!("both balls, after {count} cushions")),
    }
}

pub(super) fn sagu(shot: &JudgedShot<'_>) -> Verdict {
    if let Some(foul) = shot.carom_foul(1) {
        foul
    } else if shot.hits().any(|(ball, _)| !shot.is_red(ball)) {
        Verdict::foul(1, "the opponent's ball was hit")
    } else if shot.hits().next().is_none() {
        Verdict::foul(1, "no ball was hit")
    } else {
        shot.second_ball_time(|ball| shot.is_red(ball))
            .map_or_else(|| Verdict::missed("only one red was hit"), |t| Verdict::scored(1, t, "both reds"))
    }
}
