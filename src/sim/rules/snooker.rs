//! Snooker. A ball's id starts with its colour. After a red, the colour hit first is taken as the one nominated.

use super::stroke::Stroke;
use super::verdict::Verdict;
use crate::sim::model::GameState;
use crate::sim::run::EventKind;

/// In order of value, from one.
pub(super) const COLOURS: [&str; 7] = ["red", "yellow", "green", "brown", "blue", "pink", "black"];
const LEAST_PENALTY: usize = 4;

/// Zero for the cue ball, or any that is not snooker's.
pub(super) fn value(id: &str) -> usize {
    COLOURS
        .iter()
        .position(|colour| id.get(..colour.len()).is_some_and(|start| start.eq_ignore_ascii_case(colour)))
        .map_or(0, |index| index + 1)
}

impl Stroke<'_> {
    /// The balls that count as hit first. Playing away from a touching ball counts as hitting it, if it is on.
    fn first_balls(&self, is_legal: impl Fn(usize) -> bool, nominates: bool) -> Vec<usize> {
        let when = self.hits().next().map(|(_, t)| t);
        let hit: Vec<usize> = self.hits().take_while(|(_, t)| Some(*t) == when).map(|(ball, _)| ball).collect();
        let is_nominated = nominates && hit.iter().any(|&ball| is_legal(ball));
        match self.touching().find(|&ball| is_legal(ball)) {
            Some(touching) if !is_nominated && self.pushed().is_none() => vec![touching],
            _ => hit,
        }
    }
}

pub(super) fn judge(stroke: &Stroke<'_>, game: &GameState) -> Verdict {
    let worth = |ball: usize| if ball == stroke.cue { 0 } else { stroke.worth(ball) };
    let lowest = || stroke.object_balls().map(worth).filter(|worth| *worth > 0).min();
    // `None` stands for any colour.
    let on = game.on.as_deref().map_or_else(lowest, |name| Some(value(name)).filter(|worth| *worth > 0));
    let is_legal = |ball: usize| on.map_or(worth(ball) > 1, |on| worth(ball) == on);
    let together = stroke.first_balls(is_legal, on.is_none());
    // Of balls hit at one instant, the dearest that is not on counts.
    let first = together.iter().copied().max_by_key(|&ball| (!is_legal(ball), worth(ball)));
    // With no colour nominated, a foul costs the most.
    let on = on.or(first.filter(|ball| is_legal(*ball)).map(worth)).unwrap_or(COLOURS.len());
    let wrong_pots = stroke.potted().filter(|ball| worth(*ball) != on);
    let off_the_table = stroke.events(EventKind::OffTable).map(|event| usize::from(event.ball));

    let wrong_stroke = if let Some(ball) = stroke.pushed() {
        Some(format!("a push stroke: the touching {} was moved", stroke.id(ball)))
    } else {
        let jump_shot = || stroke.jumped_over().map(|ball| format!("a jump shot over {}", stroke.id(ball)));
        stroke.double_hit().or_else(jump_shot)
    };
    let wrong_hit = match first {
        None => Some("no ball was hit".to_owned()),
        Some(ball) if !is_legal(ball) => Some(format!("{} was hit first", stroke.id(ball))),
        Some(_) if together.iter().any(|&ball| worth(ball) != on) => Some("two colours were hit at once".to_owned()),
        Some(_) => None,
    };
    let wrong_end = match (wrong_pots.clone().next(), stroke.jumped()) {
        (Some(ball), _) if ball == stroke.cue => Some("the cue ball was potted".to_owned()),
        (Some(ball), _) => Some(format!("{} was potted, but was not on", stroke.id(ball))),
        (None, gone) => gone.map(|ball| format!("{} left the table", stroke.id(ball))),
    };
    if let Some(reason) = wrong_stroke.or(wrong_hit).or(wrong_end) {
        let concerned = first.into_iter().chain(wrong_pots).chain(off_the_table);
        return Verdict::foul(concerned.map(worth).fold(on.max(LEAST_PENALTY), usize::max), reason);
    }
    match stroke.potted().count() {
        0 => Verdict::missed("no ball was potted"),
        count => Verdict::scored(on * count, stroke.last_pot(), format!("potted {}", stroke.list(stroke.potted()))),
    }
}

impl Stroke<'_> {
    /// Its value at snooker, by its colour.
    pub fn worth(&self, ball: usize) -> usize {
        value(self.scene.colour_name(ball))
    }
}
