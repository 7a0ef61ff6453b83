import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class OwnTest {
    @Test
    void aNewRingIsEmpty() {
        assertEquals(0, new Ring(1).size());
    }

    // Your tests here.
}
