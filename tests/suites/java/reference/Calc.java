public class Calc {
    static int twice(int n) {
        return n + n;
    }

    static String stairs(int height) {
        StringBuilder text = new StringBuilder();
        for (int width = 1; width <= height; width++) {
            text.append("#".repeat(width)).append('\n');
        }
        return text.toString();
    }
}
