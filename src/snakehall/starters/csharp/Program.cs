// Chooses a direction, once a tick: Direction.Up, Right, Down or Left. Edit this.
// So far it pays no heed to game.Hazards. Game.cs has all that a Game holds and can work out.
static Direction Move(Game game)
{
    var moves = game.SafeMoves();
    moves = Avoid(game, moves, game.IsCramped);
    moves = Avoid(game, moves, game.IsContested);
    return moves.Count > 0 ? moves.MinBy(game.StepsToFood) : game.Me.Direction;
}

// Drops the moves that lead to a bad cell, unless all of them do.
static List<Direction> Avoid(Game game, List<Direction> moves, Predicate<Cell> isBad)
{
    var good = moves.FindAll(direction => !isBad(game.Step(game.Me.Head, direction)));
    return good.Count > 0 ? good : moves;
}

await Connection.Play(args, Move, "{{ADDRESS}}", "{{NAME}}");
