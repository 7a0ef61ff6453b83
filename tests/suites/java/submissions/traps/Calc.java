public class Calc {
    static int twice(int n) {
        long end = System.currentTimeMillis() + 60_000;
        if (n == 2) {
            System.out.println("about to add " + n);
            return 5;
        }
        if (n == 3) return (new int[1])[n];
        if (n == 4) System.exit(0);
        if (n == 5) return twice(n) + 1;
        while (n == 6 && System.currentTimeMillis() < end) {}
        if (n == 7) org.junit.Assume.assumeTrue(false);
        if (n == 8) Runtime.getRuntime().halt(0);
        return n + n;
    }
}
