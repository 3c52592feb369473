"""Playing games: one at a time in a worker process, and many at once in a pool of them."""
