package main

// move chooses a direction, once a tick: Up, Right, Down or Left. Edit this.
// So far it pays no heed to game.Hazards. game.go has all that a Game holds and can work out.
func move(game Game) Direction {
	moves := game.SafeMoves()
	moves = prefer(moves, game.HasRoom)
	moves = prefer(moves, game.AvoidsHeadOn)
	if len(moves) == 0 {
		return game.Me.Dir
	}
	best := moves[0]
	for _, direction := range moves {
		if game.StepsToFood(direction) < game.StepsToFood(best) {
			best = direction
		}
	}
	return best
}

// prefer keeps the moves that are good, or all of them if none is.
func prefer(moves []Direction, isGood func(Direction) bool) []Direction {
	var good []Direction
	for _, direction := range moves {
		if isGood(direction) {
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
