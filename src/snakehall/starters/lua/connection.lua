-- Talks to the server. There is nothing here that you need to change.
local cqueues = require "cqueues"
local errno = require "cqueues.errno"
local signal = require "cqueues.signal"
local socket = require "cqueues.socket"
local json = require "dkjson"
local websocket = require "http.websocket"
local arguments = require "arguments"
local board = require "board"
local secret_file = require "secret_file"

local PING_AFTER_S = 10
local GIVE_UP_AFTER_S = 30
local REPEAT_ERROR_AFTER_S = 10
local SITTING_OUT = "Your bot sent no move in time, so it sits out. Its games count when it answers."
local WRONG_SECRET = "If the name is yours, give its secret after it, or save that secret in"
local DEATHS = {
  wall = "You hit the wall",
  self = "You bit your own tail",
  snake = "You ran into another snake",
  ["head-on"] = "You crashed head-on",
  ["no-room"] = "You found no room on the board",
  hunger = "You went too long without food",
  hazard = "You ran out of health in a hazard",
}

local error_shown_at = {} -- by the place of the error

local function quit(reason)
  io.stderr:write(reason, "\n")
  os.exit(1)
end

local function quit_unless_worth_another_try(problem, name, returning)
  if problem.code == "shutting_down" or problem.code == "timed_out" then return end
  -- The server may not know yet that our last connection has ended.
  if problem.code == "name_taken" and returning then return end
  if problem.code == "wrong_secret" then
    quit(("The server says: %s\n%s %s"):format(problem.hint, WRONG_SECRET, secret_file.path_of(name)))
  end
  quit("The server says: " .. problem.hint)
end

local function read_cells(pairs_of_numbers)
  local cells = {}
  for index, pair in ipairs(pairs_of_numbers) do
    cells[index] = { x = pair[1], y = pair[2] }
  end
  return cells
end

local function read_snake(snake)
  local body = read_cells(snake.body)
  local direction = board.DIRECTIONS[snake.dir + 1]
  return { name = snake.name, body = body, head = body[1], direction = direction, health = snake.health }
end

-- Returns what `move` is given, or nil if our snake is not alive.
local function read_game(state, rules, my_id, first_tick)
  local game = {
    tick = state.tick - first_tick,
    width = state.width,
    height = state.height,
    wraps = rules.edges == "wrap",
    bodies_collide = rules.bodies_collide,
    can_reverse = rules.can_reverse,
    foods = read_cells(state.foods),
    hazards = read_cells(state.hazards or {}),
    others = {},
  }
  for _, snake in ipairs(state.snakes) do
    if snake.alive and snake.id == my_id then
      game.me = read_snake(snake)
    elseif snake.alive then
      table.insert(game.others, read_snake(snake))
    end
  end
  return game.me and game
end

local function show_error(place, words)
  local now = cqueues.monotime()
  if error_shown_at[place] and now - error_shown_at[place] < REPEAT_ERROR_AFTER_S then return end
  error_shown_at[place] = now
  io.stderr:write(words, "\nNo turn was sent. The bot plays on.\n")
end

-- Returns the direction that `move` chooses. If it fails, shows why and returns nil.
local function ask(move, game)
  local worked, direction = xpcall(function() return move(game) end, function(problem)
    -- The place, and not the words, tells errors apart: the words may change with each tick.
    local place = debug.traceback("", 2)
    show_error(place, tostring(problem) .. place)
  end)
  if not worked then return nil end
  if board.STEPS[direction] then return direction end
  local wanted = '"up", "right", "down" or "left"'
  show_error("return", ("move returned %s, but it must return %s."):format(tostring(direction), wanted))
  return nil
end

local function send(server, message)
  server:send(json.encode(message))
end

-- Returns the next message. Otherwise returns nil, and whether that is only because time ran out.
local function receive(server, seconds)
  local text, _, code = server:receive(seconds)
  if text then return json.decode(text), false end
  return nil, code == errno.ETIMEDOUT
end

-- Waits for the next message. Returns nil once the connection has ended or gone silent.
local function next_message(server)
  local message, timed_out = receive(server, PING_AFTER_S)
  if not timed_out then return message end
  send(server, { type = "ping" }) -- a quiet room still answers this
  return (receive(server, GIVE_UP_AFTER_S - PING_AFTER_S))
end

-- Joins, and plays until the connection ends.
local function follow(server, bot, move, returning)
  local hello, joined, state, sitting_out
  local first_tick = 0
  send(server, { type = "join", username = bot.name, secret = bot.secret, returning = returning })
  while true do
    -- Read all that has come before answering, so that a slow `move` gets the newest state.
    local message, should_answer
    if state then
      message, should_answer = receive(server, 0.001)
    else
      message = next_message(server)
    end

    if should_answer then
      local game = read_game(state, hello.rules, joined.id, first_tick)
      local direction = game and ask(move, game)
      if direction then send(server, { type = "turn", dir = direction, tick = state.tick }) end
      state = nil
    elseif not message then
      return
    elseif message.type == "hello" then
      hello = message
      if hello.game ~= "snake" then quit(("The room %s plays %s, and not snake."):format(hello.room, hello.game)) end
    elseif message.type == "joined" then
      joined = message
      print(("Playing as %s in %s"):format(joined.name, hello.room))
    elseif message.type == "state" and joined then
      state = message
    elseif message.type == "death" and joined and message.name == joined.name then
      print(DEATHS[message.cause] or ("You died: " .. message.cause))
      send(server, { type = "respawn" })
    elseif message.type == "game_start" then
      first_tick = message.first_tick
      state = nil
    elseif message.type == "game_over" then
      print(("Game over: place %d in %s"):format(message.rank, message.id))
      if message.sitting_out and not sitting_out then print(SITTING_OUT) end
      sitting_out = message.sitting_out
    elseif message.type == "error" then
      quit_unless_worth_another_try(message, bot.name, returning)
      return
    end
  end
end

-- The library tries only one address of a name, so each family is asked for in turn.
local function connect(url)
  local problem
  for _, family in ipairs { socket.AF_INET, socket.AF_INET6 } do
    local is_valid, server = pcall(websocket.new_from_uri, url)
    if not is_valid then return nil, "it is not an address" end
    server.request.family = family
    local connected, why = server:connect(5)
    if connected then return server end
    problem = problem or why
  end
  return nil, problem
end

-- Plays until Ctrl+C, and connects again whenever the connection ends.
local function play(move, usual_address, usual_name)
  io.stdout:setvbuf "line"
  local bot = arguments.read(usual_address, usual_name)
  signal.default(signal.SIGINT) -- or Ctrl+C gives a traceback
  local returning = false
  while true do
    local server, problem = connect(bot.url)
    if server then
      follow(server, bot, move, returning)
      server:close(1000, nil, 1)
      print "The connection has ended. Trying again..."
    elseif not returning then
      quit(("Cannot reach %s. Is the server running? (%s)"):format(bot.url, tostring(problem)))
    end
    returning = true
    cqueues.sleep(1)
  end
end

return { play = play }
