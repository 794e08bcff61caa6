//! How an attack's projectiles or its ground area are put in words.

use crate::state::Stage;
use crate::widgets;

/// Of the attack's projectile that flies longest.
pub(super) fn flight_secs(stage: &Stage, attack: usize) -> f64 {
    let flights = stage.measured(attack).swing.flights.iter();
    flights.map(|it| it.length_secs).fold(0.0, f32::max).into()
}

/// `None` for a contact that stays on its socket.
pub(super) fn describe(stage: &Stage, index: usize) -> Option<String> {
    let attack = &stage.monster().definition.attacks[index];
    let short = |number: f64| widgets::decimals(number, 2);
    if let Some(projectile) = attack.projectile {
        let count = widgets::counted(projectile.count as usize, "projectile");
        return Some(format!("{count}, {} s", short(flight_secs(stage, index))));
    }
    let area = attack.area?;
    Some(if area.inner_radius > 0.0 {
        format!(
            "Ring, {} to {} m",
            short(area.inner_radius),
            short(area.radius)
        )
    } else {
        format!("Disc, {} m", short(area.radius))
    })
}
