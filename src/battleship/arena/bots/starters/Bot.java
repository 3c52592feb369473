// A Battleship bot. To make it yours, change fire and place.
//
// It reads a request from standard input, and prints its answer to standard output. So print
// anything else to standard error: System.err.println("thinking").
//
// Cells are numbered from 0, row by row: the cell at a row and a column is row * COLS + column.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Scanner;

public class Bot {
    static final String RULES =
            System.getenv().getOrDefault("BATTLESHIP_RULES", "size=10x10 fleet=2,3,3,4,5 touch=yes");
    static final int ROWS = Integer.parseInt(rule("size").split("x")[0]);
    static final int COLS = Integer.parseInt(rule("size").split("x")[1]);
    static final int[] LENGTHS = Arrays.stream(rule("fleet").split(","))
            .mapToInt(ship -> Integer.parseInt(ship.substring(ship.indexOf(':') + 1)))
            .toArray();
    static final int GAP = rule("touch").equals("yes") ? 0 : 1; // cells of water between ships
    static final String IDS = "123456789abcdefghijklmnopqrstuvwxyz";
    static final Random RANDOM = new Random();

    /** The cell to fire at. The board has 0 for not shot, - for a miss, X for a hit, S for sunk. */
    static int fire(String board) {
        List<Integer> unshot = new ArrayList<>();
        for (int cell = 0; cell < board.length(); cell++) {
            if (board.charAt(cell) == '0') unshot.add(cell);
        }
        return unshot.get(RANDOM.nextInt(unshot.size())); // A better bot would fire beside an X.
    }

    /** Your fleet: for each cell, 0 for water or the id of a ship. */
    static String place() {
        while (true) {
            char[] fleet = new char[ROWS * COLS];
            Arrays.fill(fleet, '0');
            int ship = 0;
            while (ship < LENGTHS.length && addShip(fleet, IDS.charAt(ship), LENGTHS[ship])) ship++;
            if (ship == LENGTHS.length) return new String(fleet);
        }
    }

    /** Put a ship anywhere. False if no room was found. */
    static boolean addShip(char[] fleet, char id, int length) {
        for (int tries = 0; tries < 1000; tries++) {
            boolean across = RANDOM.nextBoolean();
            int height = across ? 1 : length, width = across ? length : 1;
            int top = RANDOM.nextInt(ROWS), left = RANDOM.nextInt(COLS);
            if (top + height > ROWS || left + width > COLS) continue;
            List<Integer> around = rectangle(top - GAP, left - GAP, height + 2 * GAP, width + 2 * GAP);
            if (around.stream().allMatch(cell -> fleet[cell] == '0')) {
                for (int cell : rectangle(top, left, height, width)) fleet[cell] = id;
                return true;
            }
        }
        return false;
    }

    /** Its cells, as far as they are on the board. */
    static List<Integer> rectangle(int top, int left, int height, int width) {
        List<Integer> cells = new ArrayList<>();
        for (int row = Math.max(top, 0); row < Math.min(top + height, ROWS); row++) {
            for (int col = Math.max(left, 0); col < Math.min(left + width, COLS); col++) {
                cells.add(row * COLS + col);
            }
        }
        return cells;
    }

    static String rule(String key) {
        return RULES.split(key + "=")[1].split(" ")[0];
    }

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            String request = input.nextLine();
            if (request.equals("GameOver")) continue; // It needs no answer: another game may follow.
            System.out.println(request.equals("Board request") ? place() : fire(request));
            System.out.flush();
        }
    }
}
