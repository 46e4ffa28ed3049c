package main

type Cell [2]int

// Indexed by direction: 0 up, 1 right, 2 down, 3 left.
var steps = [4]Cell{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}

type Snake struct {
	Name        string
	Body        []Cell
	Dir, Health int
	Alive       bool
}

type State struct {
	Tick, Width, Height int
	Foods               []Cell
	Snakes              []Snake
}

// move is called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
func move(state State, me Snake) int {
	if len(state.Foods) == 0 {
		return me.Dir
	}
	head := me.Body[0]
	food := state.Foods[0]
	distance := func(way int) int {
		dx := head[0] + steps[way][0] - food[0]
		dy := head[1] + steps[way][1] - food[1]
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

func main() {
	play("{{ADDRESS}}", "{{NAME}}")
}
