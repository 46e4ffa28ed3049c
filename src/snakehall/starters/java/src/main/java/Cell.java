/** A place on the board, counted from 0 at the top left. Compare cells with equals. */
record Cell(int x, int y) {}
