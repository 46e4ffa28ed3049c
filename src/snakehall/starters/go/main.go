package main

import (
	"fmt"
	"log"
	"os"

	"github.com/gorilla/websocket"
)

type Cell [2]int

// Indexed by direction: 0 up, 1 right, 2 down, 3 left.
var steps = [4]Cell{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}

type Snake struct {
	Name  string
	Body  []Cell
	Dir   int
	Alive bool
}

// Message has the fields that this bot reads, of every type of message.
type Message struct {
	Type, Name, Hint string
	Width, Height    int
	Foods            []Cell
	Snakes           []Snake
}

// move is called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
func move(state Message, me Snake) int {
	if len(state.Foods) == 0 {
		return me.Dir
	}
	head, food := me.Body[0], state.Foods[0]
	distance := func(way int) int {
		dx, dy := head[0]+steps[way][0]-food[0], head[1]+steps[way][1]-food[1]
		return max(dx, -dx) + max(dy, -dy)
	}
	best := me.Dir
	for way := range steps {
		if way != (me.Dir+2)%4 && distance(way) < distance(best) {
			best = way
		}
	}
	return best
}

func play(address, name string) error {
	server, _, err := websocket.DefaultDialer.Dial(address, nil)
	if err != nil {
		return fmt.Errorf("Cannot reach %s. Is the server running? (%w)", address, err)
	}
	defer server.Close()
	err = server.WriteJSON(map[string]any{"type": "join", "username": name})
	for err == nil {
		var message Message
		err = server.ReadJSON(&message)
		switch {
		case message.Type == "joined":
			fmt.Println("Playing as", name)
		case message.Type == "error":
			return fmt.Errorf("The server says: %s", message.Hint)
		case message.Type == "death" && message.Name == name:
			err = server.WriteJSON(map[string]any{"type": "respawn"})
		case message.Type == "state":
			for _, snake := range message.Snakes {
				if snake.Name == name && snake.Alive {
					err = server.WriteJSON(map[string]any{"type": "turn", "dir": move(message, snake)})
				}
			}
		}
	}
	return fmt.Errorf("The server closed the connection. (%w)", err)
}

func main() {
	arguments := []string{"{{ADDRESS}}", "{{NAME}}"}
	copy(arguments, os.Args[1:])
	log.SetFlags(0)
	log.Fatal(play(arguments[0], arguments[1]))
}
