public class Ring {
    private int[] items;
    private int head, tail;

    public Ring(int capacity) {
        items = new int[capacity];
    }

    public int size() {
        return tail - head;
    }

    public boolean offer(int item) {
        if (size() == items.length) {
            return false;
        }
        items[tail++] = item;
        return true;
    }

    public int remove() {
        if (size() == 0) {
            System.out.println("Ring is empty!");
            return -1;
        }
        return items[head++];
    }
}
