//! Reads the command's arguments. There is nothing here that you need to change.
use crate::secret_file;
use std::{env, process::exit};

const USAGE: &str = "Usage: cargo run -- [ADDRESS] [NAME] [SECRET]
ADDRESS is a host, host:port, host:port/ROOM, or the URL of a room.";

/// Returns the room's URL, the name and the secret.
pub fn read(usual_address: &str, usual_name: &str) -> (String, String, Option<String>) {
    if let Some(option) = env::args().skip(1).find(|word| word.starts_with('-')) {
        if option == "--help" || option == "-h" {
            println!("{USAGE}");
            exit(0);
        }
        eprintln!("There is no option {option}.\n{USAGE}");
        exit(1);
    }
    let mut given = env::args().skip(1).peekable();
    let address = given.next_if(|text| text.contains(['.', ':', '/']) || text == "localhost");
    let name = given.next().unwrap_or(usual_name.into());
    let given_secret = given.next().or(env::var("SNAKEHALL_SECRET").ok());
    let secret = given_secret.filter(|text| !text.is_empty()).or_else(|| secret_file::kept_secret(&name));
    (websocket_url(address.as_deref().unwrap_or(usual_address)), name, secret)
}

/// Turns any address of a room into the URL of its WebSocket.
fn websocket_url(address: &str) -> String {
    let address = address.split(['?', '#']).next().unwrap_or(address).trim_end_matches('/');
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (prefix, room) = match path.split('/').collect::<Vec<_>>()[..] {
        [ref prefix @ .., "ws" | "play" | "watch", room] => (prefix.join("/"), room),
        ["", room] if scheme.is_empty() => (String::new(), room),
        _ => (path.into(), "{{ROOM}}"), // a proxy may serve the hall under a path
    };
    let has_port = host.contains(':') && !host.ends_with(']');
    let port = if scheme.is_empty() && !has_port { ":9001" } else { "" };
    let scheme = if matches!(scheme, "https" | "wss") { "wss" } else { "ws" };
    format!("{scheme}://{host}{port}{prefix}/ws/{room}")
}
