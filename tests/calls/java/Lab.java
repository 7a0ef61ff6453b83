import java.util.*;

public class Lab {
    record Point(double x, double y) {}

    static class Stack<T> {
        private final Deque<T> items = new ArrayDeque<>();

        void push(T item) {
            items.push(item);
        }

        T pop() {
            return items.pop();
        }
    }

    public static double mean(int[] xs) {
        if (xs.length == 0) {
            throw new IllegalArgumentException("no numbers");
        }
        return Arrays.stream(xs).sum() / (double) xs.length;
    }

    public static boolean isEven(int n) {
        return n % 2 == 0;
    }

    public static long countLetter(String word, char letter) {
        return word.chars().filter(c -> c == letter).count();
    }

    public static String shout(String text) {
        return text + "!";
    }

    public static void sort(int[] xs) {
        Arrays.sort(xs);
    }

    static Point midpoint(Point a, Point b) {
        return new Point((a.x + b.x) / 2, (a.y + b.y) / 2);
    }

    static double sumX(List<Point> points) {
        return points.stream().mapToDouble(Point::x).sum();
    }

    public static void greet(String name) {
        System.out.println("Hello, " + name);
    }

    public static int[] rangeTo(int n) {
        return java.util.stream.IntStream.range(0, n).toArray();
    }

    public static Optional<String> firstLong(String[] words, int least) {
        return Arrays.stream(words).filter(word -> word.length() >= least).findFirst();
    }

    public static long big(long n) {
        return 2 * n;
    }

    public static Map<String, Integer> tally(List<String> words) {
        Map<String, Integer> counts = new HashMap<>();
        words.forEach(word -> counts.merge(word, 1, Integer::sum));
        return counts;
    }

    public static Set<Integer> common(Set<Integer> a, TreeSet<Integer> b) {
        a.retainAll(b);
        return a;
    }

    public static int[][] transpose(int[][] rows) {
        return new int[][] {{rows[0][0], rows[1][0]}, {rows[0][1], rows[1][1]}};
    }

    public static Map<String, Integer> lengths(Map<String, List<Long>> lists) {
        Map<String, Integer> lengths = new TreeMap<>();
        lists.forEach((key, items) -> lengths.put(key, items.size()));
        return lengths;
    }

    public static int[] endsOf(ArrayList<Integer> xs) {
        return new int[] {xs.get(0), xs.get(xs.size() - 1)};
    }
}
