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

package.path = arg[0]:gsub("[^/\\]*$", "?.lua;", 1) .. package.path
require("connection").play(move, "{{ADDRESS}}", "{{NAME}}")
