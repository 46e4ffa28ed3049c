-- Reads the command's arguments. There is nothing here that you need to change.
local secret_file = require "secret_file"

local DEFAULT_PORT = 9001
local ROOM_PAGES = { ws = true, play = true, watch = true }
local USAGE = [[
Usage: lua bot.lua [ADDRESS] [NAME] [SECRET]
An address is a host, host:port, host:port/ROOM, or the URL of a room.]]

-- Turns a host, host:port, host:port/ROOM or the URL of a room into its WebSocket's URL.
local function websocket_url(address)
  local bare = address:gsub("[?#].*", ""):gsub("/+$", "")
  local scheme, rest = bare:match "^(%w+)://(.*)"
  local host, path = (rest or bare):match "^([^/]*)(.*)"
  if not scheme and not host:find ":%d+$" then host = host .. ":" .. DEFAULT_PORT end

  local prefix, page, room = path:match "^(.*)/([^/]+)/([^/]+)$"
  if ROOM_PAGES[page] then
    path = prefix .. "/ws/" .. room
  elseif not scheme and path:find "^/[^/]+$" then
    path = "/ws" .. path
  else
    path = path .. "/ws/{{ROOM}}" -- a proxy may serve the hall under a path
  end
  local is_secure = scheme == "https" or scheme == "wss"
  return (is_secure and "wss://" or "ws://") .. host .. path
end

local function stop_at_an_option()
  for _, word in ipairs(arg) do
    if word == "--help" or word == "-h" then
      print(USAGE)
      os.exit(0)
    elseif word:find "^%-" then
      io.stderr:write(("There is no option %s.\n%s\n"):format(word, USAGE))
      os.exit(1)
    end
  end
end

-- Returns the URL, the name and the secret. The command's arguments replace the usual ones.
local function read(usual_address, usual_name)
  stop_at_an_option()
  local given = { arg[1], arg[2], arg[3] }
  local starts_with_address = arg[1] and (arg[1]:find "[.:/]" or arg[1] == "localhost")
  if not starts_with_address then given = { usual_address, arg[1], arg[2] } end
  local name = given[2] or usual_name
  local secret = given[3] or os.getenv "SNAKEHALL_SECRET" or ""
  if secret == "" then secret = secret_file.kept_secret(name) end
  return { url = websocket_url(given[1]), name = name, secret = secret }
end

return { read = read }
