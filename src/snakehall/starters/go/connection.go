// Talks to the server. There is nothing here that you need to change.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/gorilla/websocket"
)

const sittingOutWords = "Your bot sent no move in time, so it sits out. Its games count when it answers."
const wrongSecretWords = "If the name is yours, give its secret after it, or save that secret in"

// After this much silence the bot pings the server. After as much again, it connects anew.
const patience = 15 * time.Second
const repeatErrorsAfter = 10 * time.Second

var causeWords = map[string]string{
	"wall":    "hit the wall",
	"self":    "bit your own tail",
	"snake":   "ran into another snake",
	"head-on": "crashed head-on",
	"no-room": "found no room on the board",
	"hunger":  "went too long without food",
	"hazard":  "ran out of health in a hazard",
}

// The calls that led to an error tell it from others. Its words may change with each tick.
type calls [16]uintptr

var errorsShownAt = map[calls]time.Time{}

// message has the fields that this bot reads, of every type of message.
type message struct {
	Type, Room, Game, Name, Code, Hint, Cause string
	Tick, Width, Height, Rank                 int
	Foods, Hazards                            []Cell
	Snakes                                    []Snake
	ID                                        any  // a snake's number, or a game's name
	SittingOut                                bool `json:"sitting_out"`
	FirstTick                                 int  `json:"first_tick"`
	Rules                                     struct {
		Edges         string
		BodiesCollide bool `json:"bodies_collide"`
	}
}

func play(usualAddress, usualName string) {
	log.SetFlags(0)
	url, name, secret := readArguments(usualAddress, usualName)
	for returning := false; ; returning = true {
		server, _, err := websocket.DefaultDialer.Dial(url, nil)
		if err == nil {
			server.WriteJSON(map[string]any{"type": "join", "username": name, "secret": secret, "returning": returning})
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
	go receive(server, inbox)
	var hello, joined, start, state message
	sittingOut := false
	for {
		m, isOpen := nextMessage(server, inbox)
		if !isOpen {
			return
		}
		switch m.Type {
		case "hello":
			hello = m
			if hello.Game != "snake" {
				log.Fatalf("The room %s plays %s, and not snake.", hello.Room, hello.Game)
			}
		case "joined":
			joined = m
			fmt.Println("Playing as", joined.Name, "in", hello.Room)
		case "state":
			if joined.ID != nil {
				state = m
			}
		case "death":
			if m.Name == joined.Name {
				tellDeath(m.Cause)
				server.WriteJSON(map[string]any{"type": "respawn"})
			}
		case "game_start":
			start = m
			state = message{}
		case "game_over":
			fmt.Println("Game over: place", m.Rank, "in", m.ID)
			if m.SittingOut && !sittingOut {
				fmt.Println(sittingOutWords)
			}
			sittingOut = m.SittingOut
		case "error":
			quitUnlessPassing(m, name, returning)
			return
		}
		if len(inbox) > 0 {
			continue
		}
		if game := gameOf(hello, joined, start, state); game.Me.Alive {
			answer(server, game, state.Tick)
		}
		state = message{}
	}
}

func receive(server *websocket.Conn, inbox chan<- message) {
	defer close(inbox)
	for {
		_, text, err := server.ReadMessage()
		if err != nil {
			return
		}
		// An unknown message may use one of our keys in another way. Unmarshal skips such a key.
		var next message
		json.Unmarshal(text, &next)
		inbox <- next
	}
}

func nextMessage(server *websocket.Conn, inbox <-chan message) (next message, isOpen bool) {
	silence := time.NewTicker(patience)
	defer silence.Stop()
	for hasPinged := false; ; hasPinged = true {
		select {
		case next, isOpen = <-inbox:
			return next, isOpen
		case <-silence.C:
			if hasPinged {
				return next, false
			}
			server.WriteJSON(map[string]any{"type": "ping"})
		}
	}
}

func tellDeath(cause string) {
	if words, isKnown := causeWords[cause]; isKnown {
		fmt.Printf("You %s.\n", words)
	} else {
		fmt.Printf("You died (%s).\n", cause)
	}
}

// quitUnlessPassing ends the program, unless connecting again may help.
func quitUnlessPassing(refusal message, name string, returning bool) {
	switch {
	case refusal.Code == "shutting_down" || refusal.Code == "timed_out":
	case refusal.Code == "name_taken" && returning: // our last connection may still hold it
	case refusal.Code == "wrong_secret":
		path, _ := secretPath(name)
		log.Fatalf("The server says: %s\n%s %s", refusal.Hint, wrongSecretWords, path)
	default:
		log.Fatal("The server says: ", refusal.Hint)
	}
}

func gameOf(hello, joined, start, state message) Game {
	game := Game{
		Tick:          state.Tick - start.FirstTick,
		Width:         state.Width,
		Height:        state.Height,
		Wraps:         hello.Rules.Edges == "wrap",
		BodiesCollide: hello.Rules.BodiesCollide,
		Foods:         state.Foods,
		Hazards:       state.Hazards,
	}
	for _, snake := range state.Snakes {
		if joined.ID == float64(snake.ID) { // JSON's numbers come as float64
			game.Me = snake
		} else if snake.Alive {
			game.Others = append(game.Others, snake)
		}
	}
	return game
}

// answer sends the turn that move chooses. If move fails, it shows why and sends nothing.
func answer(server *websocket.Conn, game Game, tick int) {
	defer func() {
		if failure := recover(); failure != nil {
			showError(fmt.Sprint("move failed: ", failure), string(debug.Stack()))
		}
	}()
	direction := move(game)
	if !slices.Contains(Directions, direction) {
		showError(fmt.Sprintf("move returned %d, which is no direction.", direction),
			"In main.go, return Up, Right, Down or Left.")
		return
	}
	server.WriteJSON(map[string]any{"type": "turn", "dir": direction, "tick": tick})
}

func showError(summary, place string) {
	var origin calls
	runtime.Callers(0, origin[:])
	if time.Since(errorsShownAt[origin]) >= repeatErrorsAfter {
		errorsShownAt[origin] = time.Now()
		log.Printf("%s\n%s", summary, place)
	}
}
