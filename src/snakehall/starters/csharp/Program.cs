using System.Net.WebSockets;
using System.Text.Json;

// Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
static int Move(Message state, Snake me)
{
    // Indexed by direction: 0 up, 1 right, 2 down, 3 left.
    int[] dx = [0, 1, 0, -1], dy = [-1, 0, 1, 0];
    var head = me.Body[0];
    var food = state.Foods.FirstOrDefault(head);
    return Enumerable.Range(0, 4)
        .Where(way => way != (me.Dir + 2) % 4)
        .MinBy(way => Math.Abs(head[0] + dx[way] - food[0]) + Math.Abs(head[1] + dy[way] - food[1]));
}

var address = args.ElementAtOrDefault(0) ?? "{{ADDRESS}}";
var name = args.ElementAtOrDefault(1) ?? "{{NAME}}";
var json = new JsonSerializerOptions(JsonSerializerDefaults.Web);
var buffer = new byte[16384];
using var server = new ClientWebSocket();

try
{
    await server.ConnectAsync(new Uri(address), default);
    await Send(new { type = "join", username = name });
    while (await Receive() is { } message)
    {
        if (message.Type == "joined") Console.WriteLine($"Playing as {name}");
        if (message.Type == "error") return Quit($"The server says: {message.Hint}");
        if (message.Type == "death" && message.Name == name) await Send(new { type = "respawn" });
        if (message.Type == "state" && message.Snakes.Find(s => s.Name == name && s.Alive) is { } me)
            await Send(new { type = "turn", dir = Move(message, me) });
    }
    return Quit("The server closed the connection.");
}
catch (WebSocketException error)
{
    return Quit($"Cannot reach {address}. Is the server running? ({error.Message})");
}

Task Send(object message) =>
    server.SendAsync(JsonSerializer.SerializeToUtf8Bytes(message), WebSocketMessageType.Text, true, default);

async Task<Message?> Receive()
{
    using var whole = new MemoryStream();
    WebSocketReceiveResult part;
    do
    {
        part = await server.ReceiveAsync(buffer, default);
        if (part.MessageType == WebSocketMessageType.Close) return null;
        whole.Write(buffer, 0, part.Count);
    } while (!part.EndOfMessage);
    return JsonSerializer.Deserialize<Message>(whole.ToArray(), json);
}

static int Quit(string reason)
{
    Console.Error.WriteLine(reason);
    return 1;
}

record Snake(string Name, int[][] Body, int Dir, bool Alive);

// The fields that this bot reads, of every type of message.
record Message(string Type, string? Name, string? Hint, int Width, int Height, int[][] Foods, List<Snake> Snakes);
