import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class StairsTest {
    @Test
    void lacksItsMethod() {
        assertEquals("#\n##\n", Calc.stairs(2));
    }
}
