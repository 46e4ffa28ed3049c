//! Shows a panic in `move`, but not on every tick. There is nothing here that you need to change.
use std::{collections::HashMap, panic, sync::Mutex, time::Duration, time::Instant};

const REPEAT_AFTER: Duration = Duration::from_secs(10);

pub fn show_each_seldom() {
    let show = panic::take_hook();
    let shown_at = Mutex::new(HashMap::<String, Instant>::new());
    panic::set_hook(Box::new(move |failure| {
        let place = format!("{:?}", failure.location());
        let mut shown_at = shown_at.lock().unwrap();
        if shown_at.get(&place).is_none_or(|time| time.elapsed() >= REPEAT_AFTER) {
            shown_at.insert(place, Instant::now());
            show(failure);
        }
    }));
}
