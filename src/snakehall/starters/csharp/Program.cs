// Chooses a direction, once a tick: Direction.Up, Right, Down or Left. Edit this.
// So far it pays no heed to game.Hazards. Game.cs has all that a Game holds and can work out.
static Direction Move(Game game)
{
    var moves = game.SafeMoves();
    moves = Prefer(moves, game.HasRoom);
    moves = Prefer(moves, game.AvoidsHeadOn);
    return moves.Count > 0 ? moves.MinBy(game.StepsToFood) : game.Me.Dir;
}

// Keeps the moves that are good, or all of them if none is.
static List<Direction> Prefer(List<Direction> moves, Predicate<Direction> isGood)
{
    var good = moves.FindAll(isGood);
    return good.Count > 0 ? good : moves;
}

await Connection.Play(args, Move, "{{ADDRESS}}", "{{NAME}}");
