use serde::Deserialize;

mod connection;
mod secret_file;

type Cell = (i32, i32);

/// Indexed by direction: 0 up, 1 right, 2 down, 3 left.
const STEPS: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

#[derive(Deserialize)]
struct Snake {
    name: String,
    body: Vec<Cell>,
    dir: usize,
    alive: bool,
}

#[derive(Deserialize)]
struct State {
    tick: u64,
    foods: Vec<Cell>,
    snakes: Vec<Snake>,
}

/// Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
fn r#move(state: &State, me: &Snake) -> usize {
    let (x, y) = me.body[0];
    let (food_x, food_y) = state.foods.first().copied().unwrap_or((x, y));
    (0..4)
        .filter(|&way| way != (me.dir + 2) % 4)
        .min_by_key(|&way| (x + STEPS[way].0 - food_x).abs() + (y + STEPS[way].1 - food_y).abs())
        .unwrap_or(me.dir)
}

fn main() {
    connection::play("{{ADDRESS}}", "{{NAME}}");
}
