use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use std::{env, error::Error, process::ExitCode};
use tokio_tungstenite::{connect_async, tungstenite::Message};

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

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Incoming {
    Joined,
    State(State),
    Death {
        name: String,
    },
    Error {
        hint: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Outgoing<'a> {
    Join { username: &'a str },
    Turn { dir: usize },
    Respawn,
}

fn encode(message: Outgoing) -> Result<Message, Box<dyn Error>> {
    Ok(Message::binary(rmp_serde::to_vec_named(&message)?))
}

async fn play(address: &str, me: &str) -> Result<(), Box<dyn Error>> {
    let (mut server, _) = connect_async(format!("{address}?encoding=msgpack"))
        .await
        .map_err(|error| format!("Cannot reach {address}. Is the server running? ({error})"))?;
    server
        .send(encode(Outgoing::Join { username: me })?)
        .await?;
    while let Some(Ok(frame)) = server.next().await {
        let Message::Binary(bytes) = frame else {
            continue;
        };
        match rmp_serde::from_slice(&bytes)? {
            Incoming::Joined => println!("Playing as {me}"),
            Incoming::Error { hint } => return Err(format!("The server says: {hint}").into()),
            Incoming::Death { name } if name == me => {
                server.send(encode(Outgoing::Respawn)?).await?
            }
            Incoming::State(state) => {
                if let Some(snake) = state.snakes.iter().find(|s| s.name == me && s.alive) {
                    let dir = r#move(&state, snake);
                    server.send(encode(Outgoing::Turn { dir })?).await?;
                }
            }
            _ => {}
        }
    }
    Err("The server closed the connection.".into())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let address = env::args().nth(1).unwrap_or("{{ADDRESS}}".into());
    let name = env::args().nth(2).unwrap_or("{{NAME}}".into());
    if let Err(error) = play(&address, &name).await {
        eprintln!("{error}");
    }
    ExitCode::FAILURE
}
