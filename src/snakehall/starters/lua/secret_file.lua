-- Keeps a secret for each name, where `snakehall bot` and every starter look for it.
local rand = require "openssl.rand" -- lua-http brings it

-- A whole class may have copies of this project, so nobody owns this name.
local GUEST_NAME = "{{NAME}}"

local folder = os.getenv "SNAKEHALL_SECRETS_DIR" or ""
if folder == "" then folder = (os.getenv "HOME" or "") .. "/.snakehall/secrets" end

-- Returns a path that any disk allows. Its number tells `Ana` from `ana`.
local function path_of(name)
  local number = 0
  for index = 1, #name do
    number = (number * 257 + name:byte(index)) % 1000000007
  end
  local letters = name:gsub("[^A-Za-z0-9-]", ""):sub(1, 32)
  return ("%s/%s_%d.txt"):format(folder, letters, number)
end

local function for_shell(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

local function read_or_make(path)
  -- Lua itself can make neither a folder nor a private file.
  os.execute(("exec 2>/dev/null; umask 077; mkdir -p -- %s && touch -a -- %s"):format(for_shell(folder), for_shell(path)))
  local file = assert(io.open(path))
  local secret = assert(file:read "*a"):match "^%s*(.-)%s*$"
  file:close()
  if secret == "" then
    secret = ("%02x"):rep(6):format(rand.bytes(6):byte(1, 6))
    file = assert(io.open(path, "w"))
    assert(file:write(secret, "\n"))
    assert(file:close())
  end
  return secret
end

-- Returns the name's secret, which is made the first time, and says where it is.
local function kept_secret(name)
  if name == GUEST_NAME then
    print "Anyone may use this name. To keep one for yourself, give it: see README.md."
    return nil
  end
  local path = path_of(name)
  local worked, result = pcall(read_or_make, path)
  if not worked then
    print(("Cannot keep a secret in %s (%s)."):format(path, result))
    print "Anyone may take this name, unless you give a secret after it."
    return nil
  end
  print(("The secret of %s is kept in %s"):format(name, path))
  return result
end

return { path_of = path_of, kept_secret = kept_secret }
