import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;

class OwnTest {
    @Test
    void aFullRingTakesNoMore() {
        Ring ring = new Ring(1);
        ring.offer(1);
        assertFalse(ring.offer(2));
    }

    @Test
    void theFrontWrapsRound() {
        Ring ring = new Ring(2);
        for (int item = 0; item < 5; item++) {
            ring.offer(item);
            assertEquals(item, ring.remove());
        }
    }
}
