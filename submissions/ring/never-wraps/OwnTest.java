import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class OwnTest {
    @Test
    void full() {
        Ring ring = new Ring(1);
        ring.offer(5);
        assertFalse(ring.offer(6));
    }

    @Test
    void emptyGivesMinusOne() {
        assertEquals(-1, new Ring(3).remove());
    }
}
