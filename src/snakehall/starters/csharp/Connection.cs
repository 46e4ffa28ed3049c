using System.Net.WebSockets;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Threading.Channels;

// Talks to the server. There is nothing here that you need to change.
static class Connection
{
    const string SittingOut = "Your bot sent no move in time, so it sits out. Its games count when it answers.";
    const string WrongSecret = "If the name is yours, give its secret after it, or save that secret in";
    static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);
    // After this much silence the bot pings the server. After as much again, it connects anew.
    static readonly TimeSpan Patience = TimeSpan.FromSeconds(15);

    record Rules(string? Edges, [property: JsonPropertyName("bodies_collide")] bool BodiesCollide);

    record SentSnake(int Id, string Name, int[][] Body, Direction Dir, int? Health, bool Alive);

    record State(int Tick, int Width, int Height, int[][] Foods, int[][]? Hazards, SentSnake[] Snakes);

    public static async Task Play(string[] given, Func<Game, Direction> move, string usualAddress, string usualName)
    {
        var (url, name, secret) = Arguments.Read(given, usualAddress, usualName);
        for (var returning = false; ; returning = true)
        {
            using var server = new ClientWebSocket();
            var opened = false;
            try
            {
                await server.ConnectAsync(new Uri(url), default).WaitAsync(Patience);
                opened = true;
                await Send(server, new { type = "join", username = name, secret, returning });
                await Follow(server, name, move, returning);
            }
            catch (Exception error) when (error is WebSocketException or UriFormatException or ArgumentException or TimeoutException)
            {
                if (!returning && !opened) Quit($"Cannot reach {url}. Is the server running? ({error.Message})");
            }
            server.Abort();
            if (opened) Console.WriteLine("The connection has ended. Trying again...");
            await Task.Delay(1000);
        }
    }

    // Reads all that has come before it answers, so a slow Move gets the newest state.
    static async Task Follow(ClientWebSocket server, string name, Func<Game, Direction> move, bool returning)
    {
        var inbox = Channel.CreateUnbounded<JsonElement>();
        _ = Task.Run(() => Receive(server, inbox.Writer)).ContinueWith(_ => inbox.Writer.Complete());
        var room = "";
        Rules? rules = null;
        int? myId = null;
        string? myName = null;
        State? state = null;
        var firstTick = 0;
        var wasSittingOut = false;
        while (await NextMessage(server, inbox.Reader) is { } message)
        {
            string Field(string key) => message.GetProperty(key).ToString();
            switch (Field("type"))
            {
                case "hello":
                    room = Field("room");
                    if (Field("game") != "snake") Quit($"The room {room} plays {Field("game")}, and not snake.");
                    rules = message.GetProperty("rules").Deserialize<Rules>(Json);
                    break;
                case "joined":
                    myId = message.GetProperty("id").GetInt32();
                    myName = Field("name");
                    Console.WriteLine($"Playing as {myName} in {room}");
                    break;
                case "state" when myId is not null:
                    state = message.Deserialize<State>(Json);
                    break;
                case "death" when Field("name") == myName:
                    Console.WriteLine($"You {DeathWords(Field("cause"))}.");
                    await Send(server, new { type = "respawn" });
                    break;
                case "game_start":
                    firstTick = message.GetProperty("first_tick").GetInt32();
                    state = null;
                    break;
                case "game_over":
                    Console.WriteLine($"Game over: place {Field("rank")} in {Field("id")}");
                    var sittingOut = message.TryGetProperty("sitting_out", out var flag) && flag.GetBoolean();
                    if (sittingOut && !wasSittingOut) Console.WriteLine(SittingOut);
                    wasSittingOut = sittingOut;
                    break;
                case "error" when Field("code") is "shutting_down" or "timed_out":
                case "error" when Field("code") is "name_taken" && returning:
                    return;
                case "error" when Field("code") is "wrong_secret":
                    Quit($"The server says: {Field("hint")}\n{WrongSecret} {SecretFile.PathOf(name)}");
                    break;
                case "error":
                    Quit($"The server says: {Field("hint")}");
                    break;
            }
            if (inbox.Reader.TryPeek(out _)) continue;
            if (GameOf(state, rules, myId, firstTick) is { } game && Failures.MoveOrShow(move, game) is { } direction)
                await Send(server, new { type = "turn", dir = (int)direction, tick = firstTick + game.Tick });
            state = null;
        }
        if (server.State == WebSocketState.CloseReceived)
            await server.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, default);
    }

    // Returns null once the connection has ended, or the server has been silent for too long.
    static async Task<JsonElement?> NextMessage(ClientWebSocket server, ChannelReader<JsonElement> inbox)
    {
        for (var hasPinged = false; ; hasPinged = true)
        {
            using var silence = new CancellationTokenSource(Patience);
            try
            {
                return await inbox.WaitToReadAsync(silence.Token) ? await inbox.ReadAsync() : null;
            }
            catch (OperationCanceledException)
            {
                if (hasPinged) return null;
                await Send(server, new { type = "ping" });
            }
        }
    }

    // Returns the game as our snake sees it, if that is alive.
    static Game? GameOf(State? state, Rules? rules, int? myId, int firstTick)
    {
        if (state is null || rules is null) return null;
        var others = state.Snakes
            .Where(sent => sent.Alive)
            .Select(sent => new Snake(sent.Id, sent.Name, Cells(sent.Body), sent.Dir, sent.Health))
            .ToList();
        if (others.Find(snake => snake.Id == myId) is not { } me) return null;
        others.Remove(me);
        var wraps = rules.Edges == "wrap";
        var foods = Cells(state.Foods);
        var hazards = Cells(state.Hazards ?? []);
        var tick = state.Tick - firstTick;
        return new Game(tick, state.Width, state.Height, wraps, rules.BodiesCollide, foods, hazards, me, others);
    }

    static List<Cell> Cells(int[][] pairs) => pairs.Select(pair => new Cell(pair[0], pair[1])).ToList();

    static string DeathWords(string cause) => cause switch
    {
        "wall" => "hit the wall",
        "self" => "bit your own tail",
        "snake" => "ran into another snake",
        "head-on" => "crashed head-on",
        "no-room" => "found no room on the board",
        "hunger" => "went too long without food",
        "hazard" => "ran out of health in a hazard",
        _ => $"died ({cause})",
    };

    static async Task Receive(ClientWebSocket server, ChannelWriter<JsonElement> inbox)
    {
        var buffer = new byte[16384];
        using var whole = new MemoryStream();
        while (await server.ReceiveAsync(buffer, default) is { CloseStatus: null } part)
        {
            whole.Write(buffer, 0, part.Count);
            if (!part.EndOfMessage) continue;
            inbox.TryWrite(JsonSerializer.Deserialize<JsonElement>(whole.ToArray()));
            whole.SetLength(0);
        }
    }

    static Task Send(ClientWebSocket server, object message) =>
        server.SendAsync(JsonSerializer.SerializeToUtf8Bytes(message), WebSocketMessageType.Text, true, default);

    static void Quit(string reason)
    {
        Console.Error.WriteLine(reason);
        Environment.Exit(1);
    }
}
