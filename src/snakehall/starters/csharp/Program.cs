// Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
static int Move(State state, Snake me)
{
    // Indexed by direction: 0 up, 1 right, 2 down, 3 left.
    int[] dx = [0, 1, 0, -1], dy = [-1, 0, 1, 0];
    var head = me.Body[0];
    var food = state.Foods.FirstOrDefault(head);
    return Enumerable.Range(0, 4)
        .Where(way => way != (me.Dir + 2) % 4)
        .MinBy(way => Math.Abs(head[0] + dx[way] - food[0]) + Math.Abs(head[1] + dy[way] - food[1]));
}

await Connection.Play(args, Move, "{{ADDRESS}}", "{{NAME}}");

record Snake(string Name, int[][] Body, int Dir, int Health, bool Alive);

record State(int Tick, int Width, int Height, int[][] Foods, List<Snake> Snakes);
