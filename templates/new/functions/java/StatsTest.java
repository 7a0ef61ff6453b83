import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class StatsTest {
    @Test
    void example() {
        assertEquals(9, Stats.largest(new long[] {3, 9, 4}));
    }

    @Test
    void negative() {
        assertEquals(-2, Stats.largest(new long[] {-7, -2, -5}));
    }
}
