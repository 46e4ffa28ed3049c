local json = require "dkjson"
local websocket = require "http.websocket"

local address, name = arg[1] or "{{ADDRESS}}", arg[2] or "{{NAME}}"

-- Indexed by direction: 0 up, 1 right, 2 down, 3 left.
local STEPS = { [0] = { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } }

-- Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
local function move(state, me)
  local head = me.body[1]
  local food = state.foods[1] or head
  local function distance(way)
    return math.abs(head[1] + STEPS[way][1] - food[1]) + math.abs(head[2] + STEPS[way][2] - food[2])
  end
  local best = me.dir
  for way = 0, 3 do
    if way ~= (me.dir + 2) % 4 and distance(way) < distance(best) then best = way end
  end
  return best
end

local function quit(reason)
  io.stderr:write(reason, "\n")
  os.exit(1)
end

local server = websocket.new_from_uri(address)
local connected, problem = server:connect(5)
if not connected then
  quit(("Cannot reach %s. Is the server running? (%s)"):format(address, tostring(problem)))
end

local function send(message) server:send(json.encode(message)) end

send { type = "join", username = name }
for text in function() return server:receive() end do
  local message = json.decode(text)
  if message.type == "joined" then
    print("Playing as " .. name)
  elseif message.type == "error" then
    quit("The server says: " .. message.hint)
  elseif message.type == "death" and message.name == name then
    send { type = "respawn" }
  elseif message.type == "state" then
    for _, snake in ipairs(message.snakes) do
      if snake.name == name and snake.alive then send { type = "turn", dir = move(message, snake) } end
    end
  end
end
quit("The server closed the connection.")
