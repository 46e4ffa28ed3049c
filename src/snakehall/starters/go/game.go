// What move is given, and what it can work out from that.
package main

import "slices"

type Direction int

const (
	Up Direction = iota
	Right
	Down
	Left
)

var Directions = []Direction{Up, Right, Down, Left}

func (direction Direction) String() string {
	return [...]string{"up", "right", "down", "left"}[direction]
}

func (direction Direction) Opposite() Direction {
	return (direction + 2) % 4
}

// A Cell is {x, y}, counted from 0 at the top left.
type Cell [2]int

type Snake struct {
	ID        int
	Name      string
	Body      []Cell    // head first
	Direction Direction `json:"dir"`
	Health    *int      // nil where there is no hunger
	Alive     bool
}

func (snake Snake) Head() Cell {
	return snake.Body[0]
}

type Game struct {
	Tick, Width, Height int
	Wraps               bool // if the edges do not wrap, they are walls
	BodiesCollide       bool
	Foods               []Cell
	Hazards             []Cell // the cells that take extra health, if the room has any
	Me                  Snake
	Others              []Snake // the living ones
}

// Step returns the next cell in a direction. Where there are walls, it may be off the board.
func (game Game) Step(from Cell, direction Direction) Cell {
	offset := [...]Cell{Up: {0, -1}, Right: {1, 0}, Down: {0, 1}, Left: {-1, 0}}[direction]
	x := from[0] + offset[0]
	y := from[1] + offset[1]
	if game.Wraps {
		return Cell{(x + game.Width) % game.Width, (y + game.Height) % game.Height}
	}
	return Cell{x, y}
}

// Distance counts the steps between two cells, with nothing in the way.
func (game Game) Distance(from, to Cell) int {
	across := max(from[0]-to[0], to[0]-from[0])
	down := max(from[1]-to[1], to[1]-from[1])
	if game.Wraps {
		return min(across, game.Width-across) + min(down, game.Height-down)
	}
	return across + down
}

// SafeMoves returns the directions that lead into no wall and no body.
func (game Game) SafeMoves() []Direction {
	blocked := game.BlockedCells()
	body := game.Me.Body
	isCoiled := len(body) > 1 && body[0] == body[1]
	var moves []Direction
	for _, direction := range Directions {
		reverses := direction == game.Me.Direction.Opposite() && !isCoiled
		next := game.Step(game.Me.Head(), direction)
		if !reverses && game.IsOnBoard(next) && !blocked[next] {
			moves = append(moves, direction)
		}
	}
	return moves
}

// IsCramped tells whether this cell leads to fewer free cells than your snake is long.
func (game Game) IsCramped(start Cell) bool {
	seen := game.BlockedCells()
	waiting := []Cell{start}
	room := 0
	for len(waiting) > 0 && room < len(game.Me.Body) {
		cell := waiting[0]
		waiting = waiting[1:]
		if seen[cell] || !game.IsOnBoard(cell) {
			continue
		}
		seen[cell] = true
		room++
		for _, onward := range Directions {
			waiting = append(waiting, game.Step(cell, onward))
		}
	}
	return room < len(game.Me.Body)
}

// IsContested tells whether a rival that is at least as long as you could move to this cell too.
func (game Game) IsContested(cell Cell) bool {
	isThreat := func(other Snake) bool {
		return len(other.Body) >= len(game.Me.Body) && game.Distance(other.Head(), cell) == 1
	}
	return game.BodiesCollide && slices.ContainsFunc(game.Others, isThreat)
}

// StepsToFood counts the steps that are left to the nearest food after a move. With no food it is 0.
func (game Game) StepsToFood(direction Direction) int {
	if len(game.Foods) == 0 {
		return 0
	}
	next := game.Step(game.Me.Head(), direction)
	nearest := game.Distance(next, game.Foods[0])
	for _, food := range game.Foods {
		nearest = min(nearest, game.Distance(next, food))
	}
	return nearest
}

// IsOnBoard tells whether a cell is on the board.
func (game Game) IsOnBoard(cell Cell) bool {
	return 0 <= cell[0] && cell[0] < game.Width && 0 <= cell[1] && cell[1] < game.Height
}

// BlockedCells returns the cells that bodies may still cover after this tick.
func (game Game) BlockedCells() map[Cell]bool {
	blocked := map[Cell]bool{}
	if !game.BodiesCollide {
		return blocked
	}
	for _, snake := range append([]Snake{game.Me}, game.Others...) {
		// A tail moves on, unless a rival eats and grows. One that is sure to stay put is in its body twice.
		isInReach := func(food Cell) bool { return game.Distance(snake.Head(), food) == 1 }
		mayGrow := snake.ID != game.Me.ID && slices.ContainsFunc(game.Foods, isInReach)
		staying := snake.Body
		if len(staying) > 1 && !mayGrow {
			staying = staying[:len(staying)-1]
		}
		for _, cell := range staying {
			blocked[cell] = true
		}
	}
	return blocked
}
