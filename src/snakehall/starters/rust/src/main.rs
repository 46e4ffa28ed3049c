mod arguments;
mod connection;
mod failures;
mod game;
mod secret_file;

use game::{Cell, Direction, Game};

/// Chooses a direction, once a tick: `Direction::Up`, `Right`, `Down` or `Left`. Edit this.
/// So far it pays no heed to `game.hazards`. game.rs has all that a `Game` holds and can work out.
fn r#move(game: &Game) -> Direction {
    let moves = game.safe_moves();
    let moves = avoid(game, moves, Game::is_cramped);
    let moves = avoid(game, moves, Game::is_contested);
    let best = moves.into_iter().min_by_key(|&direction| game.steps_to_food(direction));
    best.unwrap_or(game.me.direction)
}

/// Drops the moves that lead to a bad cell, unless all of them do.
fn avoid(game: &Game, mut moves: Vec<Direction>, is_bad: fn(&Game, Cell) -> bool) -> Vec<Direction> {
    let is_good = |&direction: &Direction| !is_bad(game, game.step(game.me.head(), direction));
    if moves.iter().any(is_good) {
        moves.retain(is_good);
    }
    moves
}

fn main() {
    connection::play("{{ADDRESS}}", "{{NAME}}");
}
