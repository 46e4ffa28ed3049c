//! Talks to the server. There is nothing here that you need to change.
use crate::{r#move, secret_file, State};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use std::{env, error::Error, process::exit, time::Duration};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{connect_async, tungstenite::Message, MaybeTlsStream, WebSocketStream};

const SITTING_OUT: &str = "Your bot sent no move in time, so it sits out. Its games count when it answers.";
const WRONG_SECRET: &str = "If the name is yours, give its secret after it, or save that secret in";

type Server = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Incoming {
    Joined,
    State(State),
    Death { name: String, cause: String },
    GameOver { id: String, rank: u32, sitting_out: Option<bool> },
    Error { code: String, hint: String },
    #[serde(other)]
    Other,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Outgoing<'a> {
    Join { username: &'a str, secret: Option<&'a str> },
    Turn { dir: usize, tick: u64 },
    Respawn,
}

/// [ADDRESS] [NAME] [SECRET]
fn read_arguments(usual_address: &str, usual_name: &str) -> (String, String, Option<String>) {
    let mut given = env::args().skip(1).peekable();
    let address = given.next_if(|text| text.contains(['.', ':', '/']) || text == "localhost");
    let mut url = address.unwrap_or(usual_address.into());
    if !url.contains([':', '/']) {
        url += ":9001";
    }
    url = match url.split_once("://") {
        Some(("https" | "wss", rest)) => format!("wss://{rest}"),
        Some((_, rest)) => format!("ws://{rest}"),
        None => format!("ws://{url}"),
    };
    url = url.trim_end_matches('/').replace("/play/", "/ws/").replace("/watch/", "/ws/");
    if !url.contains("/ws/") {
        url += "/ws/{{ROOM}}";
    }
    let name = given.next().unwrap_or(usual_name.into());
    let given_secret = given.next().or(env::var("SNAKEHALL_SECRET").ok());
    let secret = given_secret.filter(|text| !text.is_empty()).or_else(|| secret_file::kept_secret(&name));
    (url, name, secret)
}

#[tokio::main(flavor = "current_thread")]
pub async fn play(usual_address: &str, usual_name: &str) {
    let (url, name, secret) = read_arguments(usual_address, usual_name);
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
    send(&mut server, Outgoing::Join { username: me, secret }).await?;
    let (mut newest, mut joined) = (None::<State>, false);
    let mut was_sitting_out = false;
    loop {
        let patience = if newest.is_some() { Duration::ZERO } else { Duration::MAX };
        let Ok(frame) = timeout(patience, server.next()).await else {
            let state = newest.take().ok_or("no state")?;
            if let Some(snake) = state.snakes.iter().find(|s| s.name == me && s.alive) {
                let turn = Outgoing::Turn { dir: r#move(&state, snake), tick: state.tick };
                send(&mut server, turn).await?;
            }
            continue;
        };
        let Some(frame) = frame else { return Ok(()) };
        let Message::Binary(bytes) = frame? else { continue };
        match rmp_serde::from_slice(&bytes)? {
            Incoming::State(state) if joined => newest = Some(state),
            Incoming::Joined => {
                joined = true;
                println!("Playing as {me}");
            }
            Incoming::Death { name, cause } if name == me => {
                println!("You died: {cause}");
                send(&mut server, Outgoing::Respawn).await?;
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

async fn send(server: &mut Server, message: Outgoing<'_>) -> Result<(), Box<dyn Error>> {
    Ok(server.send(Message::binary(rmp_serde::to_vec_named(&message)?)).await?)
}

fn quit(reason: String) -> ! {
    eprintln!("{reason}");
    exit(1)
}
