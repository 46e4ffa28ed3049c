using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

// Keeps a secret for each name, where `snakehall bot` and every starter look for it.
static class SecretFile
{
    // A whole class may have copies of this project, so nobody owns this name.
    const string GuestName = "{{NAME}}";

    // Returns a path that any disk allows. Its number tells Ana from ana.
    public static string PathOf(string name)
    {
        var home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile, Environment.SpecialFolderOption.DoNotVerify);
        var folder = Environment.GetEnvironmentVariable("SNAKEHALL_SECRETS_DIR");
        if (string.IsNullOrEmpty(folder)) folder = Path.Combine(home, ".snakehall", "secrets");
        var number = Encoding.UTF8.GetBytes(name).Aggregate(0L, (sum, next) => (sum * 257 + next) % 1_000_000_007);
        var letters = string.Concat(Regex.Replace(name, "[^A-Za-z0-9-]", "").Take(32));
        return Path.Combine(folder, $"{letters}_{number}.txt");
    }

    // Returns the name's secret, which is made the first time, and says where it is.
    public static string? KeptSecret(string name)
    {
        if (name == GuestName)
        {
            Console.WriteLine("Anyone may use this name. To keep one for yourself, give it: see README.md.");
            return null;
        }
        var path = PathOf(name);
        try
        {
            var secret = ReadOrMake(path);
            Console.WriteLine($"The secret of {name} is kept in {path}");
            return secret;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Console.WriteLine($"Cannot keep a secret in {path} ({error.Message}).");
            Console.WriteLine("Anyone may take this name, unless you give a secret after it.");
            return null;
        }
    }

    static string ReadOrMake(string path)
    {
        var kept = File.Exists(path) ? File.ReadAllText(path).Trim() : "";
        if (kept != "") return kept;
        var secret = RandomNumberGenerator.GetHexString(12, lowercase: true);
        Directory.CreateDirectory(Path.GetDirectoryName(path)!);
        var options = new FileStreamOptions { Mode = FileMode.Create, Access = FileAccess.Write };
        if (!OperatingSystem.IsWindows()) options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        using var file = new StreamWriter(path, options);
        file.WriteLine(secret);
        return secret;
    }
}
