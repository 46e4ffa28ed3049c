using System.Text.RegularExpressions;

// Reads the command's arguments. There is nothing here that you need to change.
static class Arguments
{
    const string Usage = """
        Usage: dotnet run -- [ADDRESS] [NAME] [SECRET]
        ADDRESS is a host, host:port, host:port/ROOM, or the URL of a room.
        """;

    public static (string Url, string Name, string? Secret) Read(string[] given, string usualAddress, string usualName)
    {
        var option = given.FirstOrDefault(word => word.StartsWith('-'));
        if (option is "--help" or "-h")
        {
            Console.WriteLine(Usage);
            Environment.Exit(0);
        }
        if (option is not null)
        {
            Console.Error.WriteLine($"There is no option {option}.\n{Usage}");
            Environment.Exit(1);
        }
        if (given.Length == 0 || !Regex.IsMatch(given[0], "[.:/]|^localhost$")) given = [usualAddress, .. given];
        var name = given.ElementAtOrDefault(1) ?? usualName;
        var secret = given.ElementAtOrDefault(2) ?? Environment.GetEnvironmentVariable("SNAKEHALL_SECRET");
        if (string.IsNullOrEmpty(secret)) secret = SecretFile.KeptSecret(name);
        return (WebSocketUrl(given[0]), name, secret);
    }

    // Turns any address of a room into the URL of its WebSocket.
    static string WebSocketUrl(string address)
    {
        var url = Regex.Replace(address, "/*([?#].*)?$", "");
        if (!url.Contains("://"))
        {
            url = Regex.Replace(url, "^([^/]+)/([^/]+)$", "$1/ws/$2");
            var hasPort = Regex.IsMatch(url, @"^[^/]*:\d+(/|$)");
            url = "ws://" + (hasPort ? url : Regex.Replace(url, "^[^/]*", "$0:9001"));
        }
        url = Regex.Replace(url, "^http", "ws");
        var roomPage = new Regex("(://.*)/(?:ws|play|watch)/([^/]+)$");
        if (roomPage.IsMatch(url)) return roomPage.Replace(url, "$1/ws/$2");
        return url + "/ws/{{ROOM}}"; // a proxy may serve the hall under a path
    }
}
