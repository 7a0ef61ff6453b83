import unittest

from stats import largest


class LargestTest(unittest.TestCase):
    def test_example(self):
        self.assertEqual(largest([3, 9, 4]), 9)

    def test_negative(self):
        self.assertEqual(largest([-7, -2, -5]), -2)
