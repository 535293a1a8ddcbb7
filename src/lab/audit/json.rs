//! An audit as JSON.

use serde_json::{Value, json};

use super::{Audit, ContactKind, GameEvent, LoggedContact};

impl LoggedContact {
    /// The kind as JSON names it. A jaw counts as a cushion.
    fn kind_name(&self) -> &'static str {
        if self.kind == ContactKind::Ball { "ball" } else { "cushion" }
    }
}

impl Audit {
    pub fn to_json(&self) -> Value {
        let log = &self.log;
        let stamped = |t: f64, balls: &[usize], mut fields: Value| {
            let (shot, clock) = log.clock(t);
            fields["t"] = clock.into();
            fields["shot"] = shot.into();
            fields["balls"] = log.ids(balls).into();
            fields
        };
        let contact = |contact: &LoggedContact| {
            let states = contact.participants.iter().map(|participant| {
                let spins = log.has_spin().then_some([participant.before.spin, participant.after.spin]);
                json!({ "velocity": [participant.before.velocity, participant.after.velocity], "spin": spins })
            });
            let outgoing: serde_json::Map<String, Value> =
                self.outgoings(contact).into_iter().map(|(name, balls)| (name.into(), json!(balls))).collect();
            let fields = json!({
                "kind": contact.kind_name(),
                "place": contact.place(),
                "normal": contact.normal,
                "clear": contact.is_clear,
                "before_and_after": states.collect::<Vec<_>>(),
                "restitution": contact.is_measured().then(|| contact.rebound_ratio()),
                "friction": contact.is_measured().then(|| contact.friction()),
                "withheld": contact.withheld.filter(|_| contact.is_clear).map(|withheld| withheld.reason()),
                "outgoing": outgoing,
            });
            stamped(contact.t, &contact.balls(), fields)
        };
        let game_event =
            |game_event: &GameEvent| stamped(game_event.t, &[game_event.ball], json!({ "kind": game_event.kind }));
        let params = &self.table.params;
        json!({
            "findings": self.findings.iter().map(|finding| finding.as_reported(log)).collect::<Vec<_>>(),
            "contacts": self.contacts.iter().map(contact).collect::<Vec<_>>(),
            "events": self.game_events.iter().map(game_event).collect::<Vec<_>>(),
            "table": { "length": params.table.length, "width": params.table.width, "ball_radius": params.ball.radius },
            "models": self.models.iter().map(|fit| json!({ "model": fit.model, "error": fit.error })).collect::<Vec<_>>(),
            "constants": self.constants,
            "traits": self.traits,
            "judged": self.scope.judged,
            "not_judged": self.scope.not_judged,
            "remarks": self.remarks,
        })
    }
}
