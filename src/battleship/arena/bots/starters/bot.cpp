// A Battleship bot. To make it yours, change fire and place.
//
// It reads a request from standard input, and prints its answer to standard output. So print
// anything else to standard error: std::cerr << "thinking\n".
//
// Cells are numbered from 0, row by row: the cell at a row and a column is row * cols + column.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

const std::string IDS = "123456789abcdefghijklmnopqrstuvwxyz";
// These are the classic rules, which read_rules may change.
int rows = 10, cols = 10;
std::vector<int> lengths = {2, 3, 3, 4, 5};
int gap = 0; // cells of water between ships

int below(int limit);
bool add_ship(std::string &fleet, char id, int length);

// The cell to fire at. The board has 0 for not shot, - for a miss, X for a hit, S for sunk.
int fire(const std::string &board) {
    std::vector<int> unshot;
    for (int cell = 0; cell < rows * cols; cell++) {
        if (board[cell] == '0') unshot.push_back(cell);
    }
    return unshot[below(unshot.size())]; // A better bot would fire beside an X.
}

// Your fleet: for each cell, 0 for water or the id of a ship.
std::string place() {
    while (true) {
        std::string fleet(rows * cols, '0');
        std::size_t ship = 0;
        while (ship < lengths.size() && add_ship(fleet, IDS[ship], lengths[ship])) ship++;
        if (ship == lengths.size()) return fleet;
    }
}

int below(int limit) {
    static std::mt19937 generator{std::random_device{}()};
    return std::uniform_int_distribution<int>{0, limit - 1}(generator);
}

// Its cells, as far as they are on the board.
std::vector<int> rectangle(int top, int left, int height, int width) {
    std::vector<int> cells;
    for (int row = std::max(top, 0); row < std::min(top + height, rows); row++) {
        for (int col = std::max(left, 0); col < std::min(left + width, cols); col++) {
            cells.push_back(row * cols + col);
        }
    }
    return cells;
}

// Put a ship anywhere. False if no room was found.
bool add_ship(std::string &fleet, char id, int length) {
    for (int tries = 0; tries < 1000; tries++) {
        bool across = below(2);
        int height = across ? 1 : length, width = across ? length : 1;
        int top = below(rows), left = below(cols);
        if (top + height > rows || left + width > cols) continue;
        auto around = rectangle(top - gap, left - gap, height + 2 * gap, width + 2 * gap);
        if (std::all_of(around.begin(), around.end(), [&](int cell) { return fleet[cell] == '0'; })) {
            for (int cell : rectangle(top, left, height, width)) fleet[cell] = id;
            return true;
        }
    }
    return false;
}

// They look like this: size=7x7 fleet=Scoutship:2,Transport:3 shots=1 touch=yes
void read_rules(const std::string &rules) {
    rows = std::stoi(rules.substr(rules.find('=') + 1));
    cols = std::stoi(rules.substr(rules.find('x') + 1));
    lengths.clear();
    for (auto colon = rules.find(':'); colon != rules.npos; colon = rules.find(':', colon + 1)) {
        lengths.push_back(std::stoi(rules.substr(colon + 1)));
    }
    gap = rules.find("touch=no") == rules.npos ? 0 : 1;
}

int main() {
    if (const char *rules = std::getenv("BATTLESHIP_RULES")) read_rules(rules);
    for (std::string request; std::getline(std::cin, request);) {
        if (request == "Board request") {
            std::cout << place() << std::endl;
        } else if (request != "GameOver") { // It needs no answer: another game may follow.
            std::cout << fire(request) << std::endl;
        }
    }
}
