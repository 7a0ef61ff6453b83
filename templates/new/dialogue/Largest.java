import java.util.Scanner;

public class Largest {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = 0;
        while (count < 1) {
            System.out.print("How many? ");
            count = in.nextInt();
        }

        long most = Long.MIN_VALUE;
        for (; count > 0; count--) {
            System.out.print("Number: ");
            most = Math.max(most, in.nextLong());
        }
        System.out.println("The largest is " + most + ".");
    }
}
