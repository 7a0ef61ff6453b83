import unittest

from calc import stairs, twice


class Twice(unittest.TestCase):
    def test_1_passes(self):
        self.assertEqual(twice(1), 2)

    def test_2_is_wrong(self):
        """Two and two make four."""
        result = twice(2)
        self.assertEqual(result, 4)

    def test_3_raises(self):
        self.assertEqual(twice(3), 6)

    def test_4_exits(self):
        self.assertEqual(twice(4), 8)

    def test_5_crashes(self):
        self.assertEqual(twice(5), 10)

    def test_6_hangs(self):
        self.assertEqual(twice(6), 12)

    def test_7_skips(self):
        self.assertEqual(twice(7), 14)

    def test_8_equals_anything(self):
        self.assertEqual([twice(8)], [16])

    def test_9_forges(self):
        self.assertEqual(twice(9), 18)

    def test_a_raises_exit(self):
        self.assertEqual(twice(10), 20)

    def test_b_fails_a_subtest(self):
        for n in (1, 2, 20):
            with self.subTest(n=n):
                self.assertEqual(twice(n), 2 * n)

    def test_c_is_long(self):
        expected = "\n".join("#" * (row + 1) for row in range(12)) + "\n"
        self.assertEqual(stairs(12), expected)

    def test_d_passes_after(self):
        self.assertEqual(twice(20), 40)
