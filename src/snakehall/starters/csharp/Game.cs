enum Direction { Up, Right, Down, Left }

// A place on the board, counted from 0 at the top left.
readonly record struct Cell(int X, int Y);

// A living snake. Its body begins with its head. Its health is null where there is no hunger.
record Snake(int Id, string Name, List<Cell> Body, Direction Direction, int? Health)
{
    public Cell Head => Body[0];
}

// What Move is given, and what it can work out from that. If the edges do not wrap, they are walls.
// Hazards are the cells that take extra health, if the room has any.
record Game(
    int Tick,
    int Width,
    int Height,
    bool Wraps,
    bool BodiesCollide,
    List<Cell> Foods,
    List<Cell> Hazards,
    Snake Me,
    List<Snake> Others)
{
    public static readonly Direction[] Directions = Enum.GetValues<Direction>();

    public static Direction Opposite(Direction direction) => Directions[((int)direction + 2) % 4];

    // Returns the next cell in a direction. Where there are walls, it may be off the board.
    public Cell Step(Cell from, Direction direction)
    {
        var next = direction switch
        {
            Direction.Up => new Cell(from.X, from.Y - 1),
            Direction.Right => new Cell(from.X + 1, from.Y),
            Direction.Down => new Cell(from.X, from.Y + 1),
            _ => new Cell(from.X - 1, from.Y),
        };
        return Wraps ? new Cell((next.X + Width) % Width, (next.Y + Height) % Height) : next;
    }

    // Counts the steps between two cells, with nothing in the way.
    public int Distance(Cell from, Cell to)
    {
        var across = Math.Abs(from.X - to.X);
        var down = Math.Abs(from.Y - to.Y);
        if (Wraps) return Math.Min(across, Width - across) + Math.Min(down, Height - down);
        return across + down;
    }

    // Returns the directions that lead into no wall and no body.
    public List<Direction> SafeMoves()
    {
        var blocked = BlockedCells();
        var isCoiled = Me.Body.Count > 1 && Me.Body[1] == Me.Head;
        var moves = new List<Direction>();
        foreach (var direction in Directions)
        {
            var reverses = direction == Opposite(Me.Direction) && !isCoiled;
            var next = Step(Me.Head, direction);
            if (!reverses && IsOnBoard(next) && !blocked.Contains(next)) moves.Add(direction);
        }
        return moves;
    }

    // Tells whether this cell leads to fewer free cells than your snake is long.
    public bool IsCramped(Cell start)
    {
        var seen = BlockedCells();
        var waiting = new Queue<Cell>([start]);
        var room = 0;
        while (room < Me.Body.Count && waiting.TryDequeue(out var cell))
        {
            if (!IsOnBoard(cell) || !seen.Add(cell)) continue;
            room++;
            foreach (var onward in Directions) waiting.Enqueue(Step(cell, onward));
        }
        return room < Me.Body.Count;
    }

    // Tells whether a rival that is at least as long as you could move to this cell too.
    public bool IsContested(Cell cell)
    {
        if (!BodiesCollide) return false;
        return Others.Any(other => other.Body.Count >= Me.Body.Count && Distance(other.Head, cell) == 1);
    }

    // Counts the steps that are left to the nearest food after a move. With no food it is 0.
    public int StepsToFood(Direction direction)
    {
        var next = Step(Me.Head, direction);
        return Foods.Select(food => Distance(next, food)).DefaultIfEmpty(0).Min();
    }

    // Tells whether a cell is on the board.
    public bool IsOnBoard(Cell cell) => 0 <= cell.X && cell.X < Width && 0 <= cell.Y && cell.Y < Height;

    // Returns the cells that bodies may still cover after this tick.
    public HashSet<Cell> BlockedCells()
    {
        var blocked = new HashSet<Cell>();
        if (!BodiesCollide) return blocked;
        foreach (var snake in Others.Append(Me))
        {
            // A tail moves on, unless a rival eats and grows. One that is sure to stay put is in its body twice.
            var mayGrow = snake.Id != Me.Id && Foods.Any(food => Distance(snake.Head, food) == 1);
            blocked.Add(snake.Head);
            blocked.UnionWith(mayGrow ? snake.Body : snake.Body.SkipLast(1));
        }
        return blocked;
    }
}
