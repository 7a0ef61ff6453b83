import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class OwnTest {
    @Test
    void fillAndEmptyTwice() {
        Ring r = new Ring(2);
        for (int round = 0; round < 2; round++) {
            assertTrue(r.offer(1));
            assertTrue(r.offer(2));
            assertFalse(r.offer(3));
            assertEquals(1, r.remove());
            assertEquals(2, r.remove());
        }
    }
}
