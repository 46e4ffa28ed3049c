using System.Net.WebSockets;
using System.Text.Json;
using System.Text.RegularExpressions;
using System.Threading.Channels;

// Talks to the server. There is nothing here that you need to change.
static class Connection
{
    const string SittingOut = "Your bot sent no move in time, so it sits out. Its games count when it answers.";
    const string WrongSecret = "If the name is yours, give its secret after it, or save that secret in";
    static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    // [ADDRESS] [NAME] [SECRET]
    public static async Task Play(string[] given, Func<State, Snake, int> move, string usualAddress, string usualName)
    {
        if (given.Length == 0 || !Regex.IsMatch(given[0], "[.:/]|^localhost$")) given = [usualAddress, .. given];
        var (url, name) = (WebSocketUrl(given[0]), given.ElementAtOrDefault(1) ?? usualName);
        var secret = given.ElementAtOrDefault(2) ?? Environment.GetEnvironmentVariable("SNAKEHALL_SECRET");
        if (string.IsNullOrEmpty(secret)) secret = SecretFile.KeptSecret(name);
        for (var returning = false; ; returning = true)
        {
            using var server = new ClientWebSocket();
            var opened = false;
            try
            {
                await server.ConnectAsync(new Uri(url), default);
                opened = true;
                await Send(server, new { type = "join", username = name, secret });
                await Follow(server, name, move, returning);
            }
            catch (Exception error) when (error is WebSocketException or UriFormatException)
            {
                if (!returning && !opened) Quit($"Cannot reach {url}. Is the server running? ({error.Message})");
            }
            server.Abort();
            if (opened) Console.WriteLine("The connection has ended. Trying again...");
            await Task.Delay(1000);
        }
    }

    static string WebSocketUrl(string address)
    {
        var url = address.Contains("://") ? Regex.Replace(address, "^http", "ws") : $"ws://{address}";
        url = Regex.Replace(url.TrimEnd('/'), "/(play|watch)/", "/ws/");
        if (Regex.IsMatch(address, "^[^:/]+$")) url += ":9001";
        return url.Contains("/ws/") ? url : url + "/ws/{{ROOM}}";
    }

    // Reads all that has come before it answers, so a slow Move gets the newest state.
    static async Task Follow(ClientWebSocket server, string name, Func<State, Snake, int> move, bool returning)
    {
        var inbox = Channel.CreateUnbounded<JsonElement>();
        _ = Task.Run(() => Receive(server, inbox.Writer)).ContinueWith(_ => inbox.Writer.Complete());
        State? state = null;
        var joined = false;
        var wasSittingOut = false;
        await foreach (var message in inbox.Reader.ReadAllAsync())
        {
            string Field(string key) => message.GetProperty(key).ToString();
            switch (Field("type"))
            {
                case "state" when joined:
                    state = message.Deserialize<State>(Json);
                    break;
                case "joined":
                    joined = true;
                    Console.WriteLine($"Playing as {name}");
                    break;
                case "death" when Field("name") == name:
                    Console.WriteLine($"You died: {Field("cause")}");
                    await Send(server, new { type = "respawn" });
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
            if (state?.Snakes.Find(snake => snake.Name == name && snake.Alive) is { } me)
                await Send(server, new { type = "turn", dir = move(state, me), tick = state.Tick });
            state = null;
        }
    }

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
