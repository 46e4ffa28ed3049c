//! Talks to the server. There is nothing here that you need to change.
use crate::game::{Cell, Game, Snake};
use crate::{arguments, failures, r#move, secret_file};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use std::{error::Error, panic::catch_unwind, process::exit, time::Duration};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{connect_async, tungstenite::Message, MaybeTlsStream, WebSocketStream};

const SITTING_OUT: &str = "Your bot sent no move in time, so it sits out. Its games count when it answers.";
const WRONG_SECRET: &str = "If the name is yours, give its secret after it, or save that secret in";
/// After this much silence the bot pings the server. After as much again, it connects anew.
const PATIENCE: Duration = Duration::from_secs(15);

type Server = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Incoming {
    Hello { room: String, game: String, rules: Rules },
    Joined { id: u32, name: String },
    State(State),
    Death { name: String, cause: String },
    GameStart { first_tick: u64 },
    GameOver { id: String, rank: u32, sitting_out: Option<bool> },
    Error { code: String, hint: String },
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Rules {
    edges: String,
    bodies_collide: bool,
}

#[derive(Deserialize)]
struct State {
    tick: u64,
    width: i32,
    height: i32,
    foods: Vec<Cell>,
    #[serde(default)]
    hazards: Vec<Cell>,
    snakes: Vec<Snake>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Outgoing<'a> {
    Join { username: &'a str, secret: Option<&'a str>, returning: bool },
    Turn { dir: usize, tick: u64 },
    Respawn,
    Ping,
}

#[tokio::main(flavor = "current_thread")]
pub async fn play(usual_address: &str, usual_name: &str) {
    let (url, name, secret) = arguments::read(usual_address, usual_name);
    failures::show_each_seldom();
    let mut returning = false;
    loop {
        match connect_async(format!("{url}?encoding=msgpack")).await {
            Ok((server, _)) => {
                if let Err(error) = follow(server, &name, secret.as_deref(), returning).await {
                    println!("{error}");
                }
                println!("The connection has ended. Trying again...");
            }
            Err(error) if !returning => quit(format!("Cannot reach {url}. Is the server running? ({error})")),
            Err(_) => {}
        }
        returning = true;
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

/// Reads all that has come before it answers, so a slow `move` gets the newest state.
async fn follow(mut server: Server, me: &str, secret: Option<&str>, returning: bool) -> Result<(), Box<dyn Error>> {
    send(&mut server, Outgoing::Join { username: me, secret, returning }).await?;
    let mut room = String::new();
    let mut rules = Rules::default();
    let mut my_id = None;
    let mut my_name = String::new();
    let mut newest = None::<Game>;
    let mut first_tick = 0;
    let mut was_sitting_out = false;
    let mut has_pinged = false;
    loop {
        let patience = if newest.is_some() { Duration::ZERO } else { PATIENCE };
        let Ok(frame) = timeout(patience, server.next()).await else {
            if let Some(game) = newest.take() {
                answer(&mut server, &game, first_tick).await?;
            } else if has_pinged {
                return Ok(());
            } else {
                has_pinged = true;
                send(&mut server, Outgoing::Ping).await?;
            }
            continue;
        };
        has_pinged = false;
        let bytes = match frame.transpose()? {
            Some(Message::Binary(bytes)) => bytes,
            Some(Message::Close(_)) | None => {
                let _ = server.flush().await; // this answers the Close, if the server still listens
                return Ok(());
            }
            Some(_) => continue,
        };
        match rmp_serde::from_slice(&bytes)? {
            Incoming::Hello { room: its_name, game, rules: its_rules } => {
                if game != "snake" {
                    quit(format!("The room {its_name} plays {game}, and not snake."));
                }
                room = its_name;
                rules = its_rules;
            }
            Incoming::Joined { id, name } => {
                println!("Playing as {name} in {room}");
                my_id = Some(id);
                my_name = name;
            }
            Incoming::State(state) => newest = my_id.and_then(|id| game_of(state, &rules, id, first_tick)),
            Incoming::Death { name, cause } if name == my_name => {
                println!("You {}.", death_words(&cause));
                send(&mut server, Outgoing::Respawn).await?;
            }
            Incoming::GameStart { first_tick: its_first_tick } => {
                first_tick = its_first_tick;
                newest = None;
            }
            Incoming::GameOver { id, rank, sitting_out } => {
                println!("Game over: place {rank} in {id}");
                let sitting_out = sitting_out.unwrap_or(false);
                if sitting_out && !was_sitting_out {
                    println!("{SITTING_OUT}");
                }
                was_sitting_out = sitting_out;
            }
            Incoming::Error { code, hint } => match code.as_str() {
                "shutting_down" | "timed_out" => return Ok(()),
                "name_taken" if returning => return Ok(()),
                "wrong_secret" => {
                    let path = secret_file::path_of(me);
                    quit(format!("The server says: {hint}\n{WRONG_SECRET} {}", path.display()))
                }
                _ => quit(format!("The server says: {hint}")),
            },
            _ => {}
        }
    }
}

/// Returns the game as our snake sees it, if that is alive.
fn game_of(state: State, rules: &Rules, my_id: u32, first_tick: u64) -> Option<Game> {
    let mut others = state.snakes;
    others.retain(|snake| snake.alive);
    let my_place = others.iter().position(|snake| snake.id == my_id)?;
    let me = others.remove(my_place);
    Some(Game {
        tick: state.tick - first_tick,
        width: state.width,
        height: state.height,
        wraps: rules.edges == "wrap",
        bodies_collide: rules.bodies_collide,
        foods: state.foods,
        hazards: state.hazards,
        me,
        others,
    })
}

/// Sends the turn that `move` chooses, or nothing if it panics.
async fn answer(server: &mut Server, game: &Game, first_tick: u64) -> Result<(), Box<dyn Error>> {
    let Ok(direction) = catch_unwind(|| r#move(game)) else { return Ok(()) };
    send(server, Outgoing::Turn { dir: direction as usize, tick: first_tick + game.tick }).await
}

fn death_words(cause: &str) -> String {
    match cause {
        "wall" => "hit the wall".into(),
        "self" => "bit your own tail".into(),
        "snake" => "ran into another snake".into(),
        "head-on" => "crashed head-on".into(),
        "no-room" => "found no room on the board".into(),
        "hunger" => "went too long without food".into(),
        "hazard" => "ran out of health in a hazard".into(),
        _ => format!("died ({cause})"),
    }
}

async fn send(server: &mut Server, message: Outgoing<'_>) -> Result<(), Box<dyn Error>> {
    Ok(server.send(Message::binary(rmp_serde::to_vec_named(&message)?)).await?)
}

fn quit(reason: String) -> ! {
    eprintln!("{reason}");
    exit(1)
}
