// Talks to the server. There is nothing here that you need to change.
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const sittingOutWords = "Your bot sent no move in time, so it sits out. Its games count when it answers."
const wrongSecretWords = "If the name is yours, give its secret after it, or save that secret in"

// message has the fields that this bot reads, of every type of message.
type message struct {
	State
	Type, Name, Code, Hint, Cause string
	Rank                          int
	ID                            any
	SittingOut                    bool `json:"sitting_out"`
}

// readArguments takes [ADDRESS] [NAME] [SECRET].
func readArguments(usualAddress, usualName string) (url, name, secret string) {
	given := os.Args[1:]
	all := []string{usualAddress, usualName, os.Getenv("SNAKEHALL_SECRET")}
	if len(given) > 0 && regexp.MustCompile(`[.:/]|^localhost$`).MatchString(given[0]) {
		copy(all, given)
	} else {
		copy(all[1:], given)
	}
	url = regexp.MustCompile(`^http(s?://)`).ReplaceAllString(strings.TrimRight(all[0], "/"), "ws$1")
	url = strings.NewReplacer("/play/", "/ws/", "/watch/", "/ws/").Replace(url)
	if !strings.ContainsAny(url, ":/") {
		url += ":9001"
	}
	if !strings.Contains(url, "://") {
		url = "ws://" + url
	}
	if !strings.Contains(url, "/ws/") {
		url += "/ws/{{ROOM}}"
	}
	if all[2] == "" {
		all[2] = keptSecret(all[1])
	}
	return url, all[1], all[2]
}

func play(usualAddress, usualName string) {
	log.SetFlags(0)
	url, name, secret := readArguments(usualAddress, usualName)
	for returning := false; ; returning = true {
		server, _, err := websocket.DefaultDialer.Dial(url, nil)
		if err == nil {
			server.WriteJSON(map[string]any{"type": "join", "username": name, "secret": secret})
			follow(server, name, returning)
			server.Close()
			fmt.Println("The connection has ended. Trying again...")
		} else if !returning {
			log.Fatalf("Cannot reach %s. Is the server running? (%v)", url, err)
		}
		time.Sleep(time.Second)
	}
}

// follow reads all that has come before it answers, so a slow move gets the newest state.
func follow(server *websocket.Conn, name string, returning bool) {
	inbox := make(chan message, 4096)
	go func() {
		defer close(inbox)
		for {
			var next message
			if server.ReadJSON(&next) != nil {
				return
			}
			inbox <- next
		}
	}()
	var state State
	joined := false
	sittingOut := false
	for m := range inbox {
		switch {
		case m.Type == "state" && joined:
			state = m.State
		case m.Type == "joined":
			joined = true
			fmt.Println("Playing as", name)
		case m.Type == "death" && m.Name == name:
			fmt.Println("You died:", m.Cause)
			server.WriteJSON(map[string]any{"type": "respawn"})
		case m.Type == "game_over":
			fmt.Println("Game over: place", m.Rank, "in", m.ID)
			if m.SittingOut && !sittingOut {
				fmt.Println(sittingOutWords)
			}
			sittingOut = m.SittingOut
		case m.Code == "shutting_down" || m.Code == "timed_out" || m.Code == "name_taken" && returning:
			return
		case m.Code == "wrong_secret":
			path, _ := secretPath(name)
			log.Fatalf("The server says: %s\n%s %s", m.Hint, wrongSecretWords, path)
		case m.Type == "error":
			log.Fatal("The server says: ", m.Hint)
		}
		if len(inbox) > 0 {
			continue
		}
		for _, me := range state.Snakes {
			if me.Name == name && me.Alive {
				server.WriteJSON(map[string]any{"type": "turn", "dir": move(state, me), "tick": state.Tick})
			}
		}
		state = State{}
	}
}
