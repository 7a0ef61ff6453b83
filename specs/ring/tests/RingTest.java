import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest {
    private final Ring ring = new Ring(2);

    @Test
    void startsEmpty() {
        assertEquals(0, ring.size());
    }

    @Test
    void countsItsItems() {
        assertTrue(ring.offer(7));
        assertEquals(1, ring.size());
    }

    @Test
    void givesTheOldestFirst() {
        ring.offer(7);
        ring.offer(8);
        assertEquals(7, ring.remove());
    }

    @Test
    void refusesAnItemWhenFull() {
        assertTrue(ring.offer(7));
        assertTrue(ring.offer(8));
        assertFalse(ring.offer(9));
    }

    @Test
    void throwsWhenEmpty() {
        assertThrows(NoSuchElementException.class, ring::remove);
    }

    @Nested
    class Wrapping {
        @ParameterizedTest
        @ValueSource(ints = {2, 3, 8})
        void keepsTheOrder(int capacity) {
            Ring small = new Ring(capacity);
            small.offer(0);
            for (int item = 1; item <= 20; item++) {
                assertTrue(small.offer(item));
                assertEquals(item - 1, small.remove());
            }
        }
    }
}
