-- Talks to the server. There is nothing here that you need to change.
local cqueues = require "cqueues"
local json = require "dkjson"
local websocket = require "http.websocket"
local secret_file = require "secret_file"

local SITTING_OUT = "Your bot sent no move in time, so it sits out. Its games count when it answers."
local WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in"

local url, name, secret

-- They come before the usual address and name: [ADDRESS] [NAME] [SECRET].
local function read_arguments(usual_address, usual_name)
  local given = { arg[1], arg[2], arg[3] }
  if not (arg[1] and (arg[1]:find "[.:/]" or arg[1] == "localhost")) then
    given = { usual_address, arg[1], arg[2] }
  end
  local address = given[1]
  name = given[2] or usual_name
  secret = given[3] or os.getenv "SNAKEHALL_SECRET" or ""
  if secret == "" then secret = secret_file.kept_secret(name) end
  url = address:find "://" and address:gsub("^http", "ws") or "ws://" .. address
  url = url:gsub("/+$", ""):gsub("/play/", "/ws/"):gsub("/watch/", "/ws/")
  if address:find "^[^:/]+$" then url = url .. ":9001" end
  if not url:find "/ws/" then url = url .. "/ws/{{ROOM}}" end
end

local function quit(reason)
  io.stderr:write(reason, "\n")
  os.exit(1)
end

-- The library tries only one address of a name, so each family is asked for in turn.
local function connect()
  local problem
  for _, family in ipairs { require("cqueues.socket").AF_INET, require("cqueues.socket").AF_INET6 } do
    local server = websocket.new_from_uri(url)
    server.request.family = family
    local connected, why = server:connect(5)
    if connected then return server end
    problem = problem or why
  end
  return nil, problem
end

-- Reads all that has come before it answers, so a slow `move` gets the newest state.
local function follow(server, move, returning)
  local function send(message) server:send(json.encode(message)) end
  local state, joined, sitting_out
  send { type = "join", username = name, secret = secret }
  while true do
    local text, _, code = server:receive(state and 0.001 or nil)
    local message = text and json.decode(text) or {}
    if not text and not (state and code == require("cqueues.errno").ETIMEDOUT) then
      return
    elseif not text then
      for _, me in ipairs(state.snakes) do
        if me.name == name and me.alive then send { type = "turn", dir = move(state, me), tick = state.tick } end
      end
      state = nil
    elseif message.type == "state" and joined then
      state = message
    elseif message.type == "joined" then
      joined = true
      print("Playing as " .. name)
    elseif message.type == "death" and message.name == name then
      print("You died: " .. message.cause)
      send { type = "respawn" }
    elseif message.type == "game_over" then
      print(("Game over: place %d in %s"):format(message.rank, message.id))
      if message.sitting_out and not sitting_out then print(SITTING_OUT) end
      sitting_out = message.sitting_out
    elseif message.code == "shutting_down" or message.code == "timed_out" then
      return
    elseif message.code == "name_taken" and returning then
      return -- the server has yet to notice that our last connection is gone
    elseif message.code == "wrong_secret" then
      quit(("The server says: %s\n%s %s"):format(message.hint, WRONG_SECRET, secret_file.path_of(name)))
    elseif message.type == "error" then
      quit("The server says: " .. message.hint)
    end
  end
end

local function play(move, usual_address, usual_name)
  io.stdout:setvbuf "line"
  read_arguments(usual_address, usual_name)
  require("cqueues.signal").default(require("cqueues.signal").SIGINT) -- or Ctrl+C gives a traceback
  local returning = false
  while true do
    local server, problem = connect()
    if server then
      follow(server, move, returning)
      server:close(1000, nil, 1)
      print "The connection has ended. Trying again..."
    elseif not returning then
      quit(("Cannot reach %s. Is the server running? (%s)"):format(url, tostring(problem)))
    end
    returning = true
    cqueues.sleep(1)
  end
end

return { play = play }
