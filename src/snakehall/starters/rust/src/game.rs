//! What `move` is given, and what it can work out from that.
#![allow(dead_code)] // a bot need not use it all
use serde::Deserialize;
use std::collections::{HashSet, VecDeque};

/// `(x, y)`, counted from 0 at the top left.
pub type Cell = (i32, i32);

#[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, PartialEq)]
#[serde(from = "usize")]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub fn opposite(self) -> Self {
        Self::from(self as usize + 2)
    }
}

impl From<usize> for Direction {
    fn from(number: usize) -> Self {
        Self::ALL[number % 4]
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Snake {
    pub id: u32,
    pub name: String,
    /// The head comes first.
    pub body: Vec<Cell>,
    #[serde(rename = "dir")]
    pub direction: Direction,
    /// It is `None` where there is no hunger.
    pub health: Option<u32>,
    pub alive: bool,
}

impl Snake {
    pub fn head(&self) -> Cell {
        self.body[0]
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    pub tick: u64,
    pub width: i32,
    pub height: i32,
    /// If the edges do not wrap, they are walls.
    pub wraps: bool,
    pub bodies_collide: bool,
    pub foods: Vec<Cell>,
    /// The cells that take extra health, if the room has any.
    pub hazards: Vec<Cell>,
    pub me: Snake,
    /// The other snakes that are alive.
    pub others: Vec<Snake>,
}

impl Game {
    /// Returns the next cell in a direction. Where there are walls, it may be off the board.
    pub fn step(&self, (x, y): Cell, direction: Direction) -> Cell {
        let (x, y) = match direction {
            Direction::Up => (x, y - 1),
            Direction::Right => (x + 1, y),
            Direction::Down => (x, y + 1),
            Direction::Left => (x - 1, y),
        };
        if self.wraps {
            return (x.rem_euclid(self.width), y.rem_euclid(self.height));
        }
        (x, y)
    }

    /// Counts the steps between two cells, with nothing in the way.
    pub fn distance(&self, from: Cell, to: Cell) -> i32 {
        let across = (from.0 - to.0).abs();
        let down = (from.1 - to.1).abs();
        if self.wraps {
            return across.min(self.width - across) + down.min(self.height - down);
        }
        across + down
    }

    /// Returns the directions that lead into no wall and no body.
    pub fn safe_moves(&self) -> Vec<Direction> {
        let blocked = self.blocked_cells();
        let is_coiled = self.me.body.get(1) == Some(&self.me.head());
        let is_safe = |&direction: &Direction| {
            let reverses = direction == self.me.direction.opposite() && !is_coiled;
            let next = self.step(self.me.head(), direction);
            !reverses && self.is_on_board(next) && !blocked.contains(&next)
        };
        Direction::ALL.into_iter().filter(is_safe).collect()
    }

    /// Tells whether this cell leads to fewer free cells than your snake is long.
    pub fn is_cramped(&self, start: Cell) -> bool {
        let mut seen = self.blocked_cells();
        let mut waiting = VecDeque::from([start]);
        let mut room = 0;
        while let Some(cell) = waiting.pop_front() {
            if !self.is_on_board(cell) || !seen.insert(cell) {
                continue;
            }
            room += 1;
            if room == self.me.body.len() {
                return false;
            }
            waiting.extend(Direction::ALL.map(|onward| self.step(cell, onward)));
        }
        true
    }

    /// Tells whether a rival that is at least as long as you could move to this cell too.
    pub fn is_contested(&self, cell: Cell) -> bool {
        let is_threat = |other: &Snake| other.body.len() >= self.me.body.len() && self.distance(other.head(), cell) == 1;
        self.bodies_collide && self.others.iter().any(is_threat)
    }

    /// Counts the steps that are left to the nearest food after a move. With no food it is 0.
    pub fn steps_to_food(&self, direction: Direction) -> i32 {
        let next = self.step(self.me.head(), direction);
        self.foods.iter().map(|&food| self.distance(next, food)).min().unwrap_or(0)
    }

    /// Tells whether a cell is on the board.
    pub fn is_on_board(&self, (x, y): Cell) -> bool {
        (0..self.width).contains(&x) && (0..self.height).contains(&y)
    }

    /// Returns the cells that bodies may still cover after this tick.
    pub fn blocked_cells(&self) -> HashSet<Cell> {
        let mut blocked = HashSet::new();
        if !self.bodies_collide {
            return blocked;
        }
        for snake in self.others.iter().chain([&self.me]) {
            // A tail moves on, unless a rival eats and grows. One that is sure to stay put is in its body twice.
            let is_by_food = self.foods.iter().any(|&food| self.distance(snake.head(), food) == 1);
            let may_grow = snake.id != self.me.id && is_by_food;
            let staying = if may_grow { snake.body.len() } else { snake.body.len() - 1 };
            blocked.extend(&snake.body[..staying.max(1)]);
        }
        blocked
    }
}
