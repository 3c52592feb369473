"""A bot on a bare socket: python3 bare_bot.py [PORT [HOST]]. It plays one game."""

import os
import random
import socket
import sys

LENGTHS = {"1": 2, "2": 3, "3": 3, "4": 4, "5": 5}


def place():
    board = ["0"] * 100
    for ship, length in LENGTHS.items():
        while ship not in board:
            line, start = random.randrange(10), random.randrange(11 - length)
            across = [line * 10 + start + n for n in range(length)]
            down = [(start + n) * 10 + line for n in range(length)]
            cells = random.choice([across, down])
            if all(board[cell] == "0" for cell in cells):
                for cell in cells:
                    board[cell] = ship
    return "".join(board)


def fire(board):
    """Beside a hit if there is one, or else anywhere."""
    unshot = [cell for cell in range(100) if board[cell] == "0"]
    hits = [cell for cell in range(100) if board[cell] == "X"]
    beside = [cell for cell in unshot for hit in hits if distance(cell, hit) == 1]
    return random.choice(beside or unshot)


def distance(a, b):
    return abs(a // 10 - b // 10) + abs(a % 10 - b % 10)


port = int(sys.argv[1] if len(sys.argv) > 1 else os.environ.get("BATTLESHIP_PORT", 4000))
host = sys.argv[2] if len(sys.argv) > 2 else "127.0.0.1"
with socket.create_connection((host, port)) as server:
    for line in server.makefile():
        request = line.strip()
        if request == "GameOver":
            break
        reply = place() if request == "Board request" else fire(request)
        server.sendall(f"{reply}\n".encode())
