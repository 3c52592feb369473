// A Battleship bot. To make it yours, change fire and place.
//
// It reads a request from standard input, and prints its answer to standard output. So print
// anything else to standard error: fprintf(stderr, "thinking\n").
//
// Cells are numbered from 0, row by row: the cell at a row and a column is row * cols + column.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MOST_CELLS (26 * 26)

static const char IDS[] = "123456789abcdefghijklmnopqrstuvwxyz";
// These are the classic rules, which read_rules may change.
static int rows = 10, cols = 10;
static int ships = 5, lengths[sizeof IDS] = {2, 3, 3, 4, 5};
static int gap = 0; // cells of water between ships

static bool add_ship(char *fleet, char id, int length);

// The cell to fire at. The board has 0 for not shot, - for a miss, X for a hit, S for sunk.
static int fire(const char *board) {
    int unshot[MOST_CELLS], count = 0;
    for (int cell = 0; cell < rows * cols; cell++) {
        if (board[cell] == '0') unshot[count++] = cell;
    }
    return unshot[rand() % count]; // A better bot would fire beside an X.
}

// Your fleet: for each cell, 0 for water or the id of a ship.
static const char *place(void) {
    static char fleet[MOST_CELLS + 1];
    while (true) {
        memset(fleet, '0', rows * cols);
        int ship = 0;
        while (ship < ships && add_ship(fleet, IDS[ship], lengths[ship])) ship++;
        if (ship == ships) return fleet;
    }
}

// Whether a rectangle has only water, as far as it is on the board.
static bool is_water(const char *fleet, int top, int left, int height, int width) {
    for (int row = top; row < top + height; row++) {
        for (int col = left; col < left + width; col++) {
            bool on_board = row >= 0 && row < rows && col >= 0 && col < cols;
            if (on_board && fleet[row * cols + col] != '0') return false;
        }
    }
    return true;
}

// Put a ship anywhere. False if no room was found.
static bool add_ship(char *fleet, char id, int length) {
    for (int tries = 0; tries < 1000; tries++) {
        bool across = rand() % 2;
        int height = across ? 1 : length, width = across ? length : 1;
        int top = rand() % rows, left = rand() % cols;
        if (top + height > rows || left + width > cols) continue;
        if (is_water(fleet, top - gap, left - gap, height + 2 * gap, width + 2 * gap)) {
            for (int n = 0; n < length; n++) fleet[top * cols + left + n * (across ? 1 : cols)] = id;
            return true;
        }
    }
    return false;
}

// They look like this: size=7x7 fleet=Scoutship:2,Transport:3 shots=1 touch=yes
static void read_rules(const char *rules) {
    sscanf(rules, "size=%dx%d", &rows, &cols);
    ships = 0;
    for (const char *colon = strchr(rules, ':'); colon; colon = strchr(colon + 1, ':')) {
        lengths[ships++] = atoi(colon + 1);
    }
    gap = strstr(rules, "touch=no") ? 1 : 0;
}

int main(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    srand(now.tv_nsec); // With whole seconds, copies started together would play alike.
    const char *rules = getenv("BATTLESHIP_RULES");
    if (rules) read_rules(rules);

    char request[MOST_CELLS + 2];
    while (fgets(request, sizeof request, stdin)) {
        if (strcmp(request, "Board request\n") == 0) {
            printf("%s\n", place());
        } else if (strcmp(request, "GameOver\n") != 0) { // It needs no answer: more games may follow.
            printf("%d\n", fire(request));
        }
        fflush(stdout);
    }
    return 0;
}
