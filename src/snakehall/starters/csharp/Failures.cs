// Shows an exception in Move, but not on every tick. There is nothing here that you need to change.
static class Failures
{
    static readonly TimeSpan RepeatAfter = TimeSpan.FromSeconds(10);
    static readonly Dictionary<string, DateTime> ShownAt = [];

    // Returns what Move chooses, or null if it fails.
    public static Direction? MoveOrShow(Func<Game, Direction> move, Game game)
    {
        try
        {
            var direction = move(game);
            if (Enum.IsDefined(direction)) return direction;
            throw new InvalidOperationException($"Move in Program.cs returned {direction}, which is no direction.");
        }
        catch (Exception failure)
        {
            var place = failure.GetType() + failure.StackTrace;
            if (DateTime.UtcNow - ShownAt.GetValueOrDefault(place) >= RepeatAfter)
            {
                ShownAt[place] = DateTime.UtcNow;
                Console.Error.WriteLine(failure);
            }
            return null;
        }
    }
}
