"""The rules of the games. No I/O, no clock and no global random."""
