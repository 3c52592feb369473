"""Board files: named grids in which a ship's id is its length. Bytes in, values out, and back."""
