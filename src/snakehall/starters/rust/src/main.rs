mod arguments;
mod connection;
mod failures;
mod game;
mod secret_file;

use game::{Direction, Game};

/// Chooses a direction, once a tick: `Direction::Up`, `Right`, `Down` or `Left`. Edit this.
/// So far it pays no heed to `game.hazards`. game.rs has all that a `Game` holds and can work out.
fn r#move(game: &Game) -> Direction {
    let moves = game.safe_moves();
    let moves = prefer(moves, |direction| game.has_room(direction));
    let moves = prefer(moves, |direction| game.avoids_head_on(direction));
    let best = moves.into_iter().min_by_key(|&direction| game.steps_to_food(direction));
    best.unwrap_or(game.me.dir)
}

/// Keeps the moves that are good, or all of them if none is.
fn prefer(mut moves: Vec<Direction>, is_good: impl Fn(Direction) -> bool) -> Vec<Direction> {
    if moves.iter().any(|&direction| is_good(direction)) {
        moves.retain(|&direction| is_good(direction));
    }
    moves
}

fn main() {
    connection::play("{{ADDRESS}}", "{{NAME}}");
}
