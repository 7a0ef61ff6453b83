import java.util.Arrays;

public class Stats {
    public static long largest(long[] numbers) {
        long most = Long.MIN_VALUE;
        for (long number : numbers) {
            most = Math.max(most, number);
        }
        return most;
    }

    public static long total(long[] numbers) {
        return Arrays.stream(numbers).sum();
    }

    public static double mean(long[] numbers) {
        return (double) total(numbers) / numbers.length;
    }

    public static boolean isEven(long number) {
        return number % 2 == 0;
    }

    public static long countLetter(String word, char letter) {
        return word.chars().filter(each -> each == letter).count();
    }
}
