public class Stats {
    public static long largest(long[] numbers) {
        throw new UnsupportedOperationException("your code goes here");
    }

    public static long total(long[] numbers) {
        throw new UnsupportedOperationException("your code goes here");
    }

    public static double mean(long[] numbers) {
        throw new UnsupportedOperationException("your code goes here");
    }

    public static boolean isEven(long number) {
        throw new UnsupportedOperationException("your code goes here");
    }

    public static long countLetter(String word, char letter) {
        throw new UnsupportedOperationException("your code goes here");
    }
}
