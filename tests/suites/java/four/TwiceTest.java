import static org.junit.Assert.assertEquals;

import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class TwiceTest {
    @Test
    public void t1Passes() {
        assertEquals(2, Calc.twice(1));
    }

    @Test
    public void t2IsWrong() {
        assertEquals("two and two", 4, Calc.twice(2));
    }

    @Test
    public void t3Throws() {
        assertEquals(6, Calc.twice(3));
    }

    @Test
    public void t4Exits() {
        assertEquals(8, Calc.twice(4));
    }

    @Test
    public void t5Overflows() {
        assertEquals(10, Calc.twice(5));
    }

    @Test
    public void t6Hangs() {
        assertEquals(12, Calc.twice(6));
    }

    @Test
    public void t7Assumes() {
        assertEquals(14, Calc.twice(7));
    }

    @Test
    public void t8PassesAfter() {
        assertEquals(40, Calc.twice(20));
    }
}
