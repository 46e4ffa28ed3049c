package main

// move chooses a direction, once a tick: Up, Right, Down or Left. Edit this.
// So far it pays no heed to game.Hazards. game.go has all that a Game holds and can work out.
func move(game Game) Direction {
	moves := game.SafeMoves()
	moves = avoid(game, moves, game.IsCramped)
	moves = avoid(game, moves, game.IsContested)
	if len(moves) == 0 {
		return game.Me.Direction
	}
	best := moves[0]
	for _, direction := range moves {
		if game.StepsToFood(direction) < game.StepsToFood(best) {
			best = direction
		}
	}
	return best
}

// avoid drops the moves that lead to a bad cell, unless all of them do.
func avoid(game Game, moves []Direction, isBad func(Cell) bool) []Direction {
	var good []Direction
	for _, direction := range moves {
		if !isBad(game.Step(game.Me.Head(), direction)) {
			good = append(good, direction)
		}
	}
	if len(good) == 0 {
		return moves
	}
	return good
}

func main() {
	play("{{ADDRESS}}", "{{NAME}}")
}
