-- What `move` is given, and some questions that it can ask about the board.

---@alias Direction "up" | "right" | "down" | "left"
---@alias Cell { x: integer, y: integer } (0, 0) is top left, and y grows downwards

---@class Snake
---@field name string
---@field body Cell[] head first
---@field head Cell
---@field direction Direction
---@field health integer? ticks until it starves, or nil in a room with no hunger

---@class Game
---@field tick integer 0 at the start of each game
---@field width integer
---@field height integer
---@field wraps boolean whether an edge leads to the opposite one. If not, it kills.
---@field bodies_collide boolean whether running into a snake kills
---@field can_reverse boolean whether the server lets a snake turn straight back
---@field foods Cell[] there may be none
---@field hazards Cell[] the cells that take extra health, if the room has any
---@field me Snake
---@field others Snake[] only the living

local board = {}

board.DIRECTIONS = { "up", "right", "down", "left" }
board.STEPS = { up = { 0, -1 }, right = { 1, 0 }, down = { 0, 1 }, left = { -1, 0 } }
local OPPOSITE = { up = "down", right = "left", down = "up", left = "right" }

-- Returns a cell as text. Compare cells by their keys, since `==` finds no two tables equal.
function board.key(cell)
  return cell.x .. "," .. cell.y
end

-- Returns the next cell in a direction. It is off the board if a wall is there.
function board.step(game, cell, direction)
  local x = cell.x + board.STEPS[direction][1]
  local y = cell.y + board.STEPS[direction][2]
  if game.wraps then return { x = x % game.width, y = y % game.height } end
  return { x = x, y = y }
end

-- Counts the moves from one cell to another, if no snake is in the way.
function board.distance(game, from, to)
  local across = math.abs(from.x - to.x)
  local down = math.abs(from.y - to.y)
  if not game.wraps then return across + down end
  return math.min(across, game.width - across) + math.min(down, game.height - down)
end

function board.is_on_board(game, cell)
  return cell.x >= 0 and cell.x < game.width and cell.y >= 0 and cell.y < game.height
end

-- Returns, by their keys, the cells that bodies will still cover after this tick.
-- A snake leaves its last cell. A tail that will stay put is in its body twice.
function board.blocked_cells(game)
  local blocked = {}
  if not game.bodies_collide then return blocked end
  local function block(snake)
    for index = 1, #snake.body - 1 do
      blocked[board.key(snake.body[index])] = true
    end
  end
  block(game.me)
  for _, snake in ipairs(game.others) do
    block(snake)
  end
  return blocked
end

local function is_coiled(snake)
  for _, cell in ipairs(snake.body) do
    if board.key(cell) ~= board.key(snake.head) then return false end
  end
  return true
end

-- Returns the directions that lead into no wall and no body. There may be none.
function board.safe_moves(game)
  local blocked = board.blocked_cells(game)
  local may_reverse = game.can_reverse and is_coiled(game.me)
  local moves = {}
  for _, direction in ipairs(board.DIRECTIONS) do
    local cell = board.step(game, game.me.head, direction)
    local is_allowed = may_reverse or direction ~= OPPOSITE[game.me.direction]
    if is_allowed and board.is_on_board(game, cell) and not blocked[board.key(cell)] then
      table.insert(moves, direction)
    end
  end
  return moves
end

-- Tells whether a rival that is at least as long as you could move to this cell too.
function board.is_contested(game, cell)
  if not game.bodies_collide then return false end
  for _, rival in ipairs(game.others) do
    if #rival.body >= #game.me.body and board.distance(game, rival.head, cell) == 1 then return true end
  end
  return false
end

-- Tells whether this cell leads to fewer free cells than your snake is long.
function board.is_cramped(game, cell)
  local blocked = board.blocked_cells(game)
  local reached = { [board.key(cell)] = true }
  local count = 1
  local waiting = { cell }
  while #waiting > 0 and count < #game.me.body do
    local here = table.remove(waiting)
    for _, direction in ipairs(board.DIRECTIONS) do
      local near = board.step(game, here, direction)
      local key = board.key(near)
      if board.is_on_board(game, near) and not blocked[key] and not reached[key] then
        reached[key] = true
        count = count + 1
        table.insert(waiting, near)
      end
    end
  end
  return count < #game.me.body
end

return board
