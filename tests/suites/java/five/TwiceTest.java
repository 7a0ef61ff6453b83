import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwiceTest {
    @Test
    @DisplayName("two and two make four")
    void isWrong() {
        assertEquals(4, Calc.twice(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 7, 20})
    void each(int n) {
        assertEquals(2 * n, Calc.twice(n));
    }

    @Test
    @Disabled
    void later() {
        assertEquals(60, Calc.twice(30));
    }

    @Nested
    class Inner {
        @Test
        void passes() {
            assertEquals(2, Calc.twice(1));
        }
    }
}
