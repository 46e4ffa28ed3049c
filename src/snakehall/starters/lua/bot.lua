package.path = arg[0]:gsub("[^/\\]*$", "?.lua;", 1) .. package.path -- finds the files beside this one
local board = require "board"

-- Returns "up", "right", "down" or "left". This is called once a tick.
--
-- Edit this. So far it keeps out of trouble, and heads for the nearest food. It pays no heed to
-- `game.hazards`. board.lua says what is in `game`.
local function move(game)
  local best = game.me.direction
  local lowest_cost = math.huge
  for _, direction in ipairs(board.safe_moves(game)) do
    local cell = board.step(game, game.me.head, direction)
    local cost = game.width + game.height -- further than any food
    for _, food in ipairs(game.foods) do
      cost = math.min(cost, board.distance(game, cell, food))
    end
    if board.is_contested(game, cell) then cost = cost + 10000 end
    if board.is_cramped(game, cell) then cost = cost + 20000 end
    if cost < lowest_cost then
      best = direction
      lowest_cost = cost
    end
  end
  return best
end

require("connection").play(move, "{{ADDRESS}}", "{{NAME}}")
