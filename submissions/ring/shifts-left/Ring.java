import java.util.NoSuchElementException;

public class Ring {
    int[] data;
    int count = 0;

    public Ring(int capacity) {
        data = new int[capacity];
    }

    public int size() { return count; }

    public boolean offer(int item) {
        if (count >= data.length) return false;
        data[count++] = item;
        return true;
    }

    public int remove() {
        if (count == 0) throw new NoSuchElementException();
        int front = data[0];
        // move everything up by one
        for (int i = 1; i < count; i++) data[i - 1] = data[i];
        count--;
        return front;
    }
}
